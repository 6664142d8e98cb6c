// Starts a command in a window of the user's terminal emulator.
#pragma once

#include "app/services/launch/children.h"

#include <QString>

namespace danbi::studio {

// Returns a sentence on why it cannot, or an empty string.
QString open_in_terminal(const launch::CommandLine &command);

} // namespace danbi::studio
