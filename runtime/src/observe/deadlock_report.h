// The words for deadlocks and grown queues.
#pragma once

#include "execution/event_log.h"
#include "observe/wait_cycles.h"

namespace danbi::runtime {

std::string describe_wait(const Kernel &kernel, const Wait &wait);

// Where growing a queue was the remedy, the second call completes the report.
Event deadlock_report(const WaitCycle &wait_cycle, const KernelStates &states);
void add_refused_growth(Event &deadlock, const Run &run, const Queue &queue, std::uint64_t capacity);

Event growth_warning(const Queue &queue, std::uint64_t first_capacity);

} // namespace danbi::runtime
