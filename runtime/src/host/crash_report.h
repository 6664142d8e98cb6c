// Says where a kernel has crashed, in which firing, and on which items.
#pragma once

#include "execution/event_log.h"

namespace danbi::runtime {

struct Crash;

// The message of the failure starts with a line that gives the cause. This takes no lock.
Event crash_report(const Crash &crash);

} // namespace danbi::runtime
