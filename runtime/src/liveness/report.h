// The words for deadlocks, grown queues and items that nobody read.
#pragma once

#include "engine/journal.h"
#include "liveness/diagnosis.h"

namespace danbi::runtime {

// Of a wait at a queue.
std::string describe_wait(const Kernel &kernel, const Wait &wait);

// `capacity` is what the knot's queue was refused, if growing it was the remedy.
Event deadlock_report(const Run &run, const Knot &knot, const Standings &standings, std::uint64_t capacity);

Event growth_warning(const Queue &queue, std::uint64_t first_capacity);

// After the run.
void warn_of_unread_items(Run &run);

} // namespace danbi::runtime
