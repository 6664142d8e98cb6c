// The debugger's few questions.
#pragma once

#include "app/services/debug_client/breakpoint.h"
#include "app/studio/debugger/subject.h"

#include <QString>

#include <functional>
#include <optional>

class QWidget;

namespace danbi::studio {

// Starts from `trigger`, which is as in debug_client::Breakpoint and may be empty. Nothing if it is
// cancelled.
std::optional<debug_client::Breakpoint> ask_for_breakpoint(QWidget *parent, const graphs::Plan &current_plan,
                                                           const Subject &subject,
                                                           const std::string &trigger = {});

// Calls `attach`, which returns why it failed, until that is empty or the user gives up.
void ask_for_socket(QWidget *parent, const std::function<QString(const QString &)> &attach);

} // namespace danbi::studio
