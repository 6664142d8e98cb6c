#include "observe/deadlock_report.h"

#include "base/system_limits.h"
#include "execution/kernel.h"

namespace danbi::runtime {

namespace {

std::string why_no_growth(const Run &run, const Queue &queue, std::uint64_t capacity)
{
    const std::string advice =
        concat("The queue ", queue.name(), " needs capacity = ", capacity, " or more to go on");
    if (run.settings.strict)
        return advice +
               ", and --strict lets no queue grow. A run without --strict reports the size that is enough.";
    if (capacity <= queue.most_capacity())
        return advice + ", but " + limit_reached() + ".";
    return concat(
        advice, ", which the memory limit of ", byte_size(run.budget.limit()),
        " does not allow. Raise --memory-limit, or see whether one branch falls behind without end.");
}

} // namespace

std::string describe_wait(const Kernel &kernel, const Wait &wait)
{
    const Queue &queue = *wait.queue;
    if (wait.kind == Wait::Kind::description)
        return concat("'", kernel.name, "' waits for ", queue.from, " to be described");
    if (wait.kind == Wait::Kind::turn)
        return concat("later firings of '", kernel.name, "' wait for their turn at ", queue.name());
    return concat("'", kernel.name, "' waits for ", wait.kind == Wait::Kind::room ? "room for " : "",
                  counted(wait.count, "item"), " in ", queue.name(), ", which holds ", grouped(queue.fill()),
                  " of ", grouped(queue.capacity.load()));
}

Event deadlock_report(const WaitCycle &wait_cycle, const KernelStates &states)
{
    Event event{Event::Kind::deadlock, "", "deadlock: these kernels wait for each other"};
    for (const Kernel *kernel : wait_cycle.kernels) {
        for (const Wait &wait : states[kernel->index].waits) {
            const std::string line = wait.queue ? "\n  " + describe_wait(*kernel, wait) : "";
            if (event.message.find(line) != std::string::npos)
                continue;
            event.message += line;
            event.waits.push_back({kernel->name, wait.queue->from, wait.queue->to, wanted_by(wait)});
        }
    }
    event.message += "\n" + wait_cycle.cause;
    return event;
}

void add_refused_growth(Event &deadlock, const Run &run, const Queue &queue, std::uint64_t capacity)
{
    deadlock.message += why_no_growth(run, queue, capacity);
    deadlock.resize = {queue.from, queue.to, capacity};
}

Event growth_warning(const Queue &queue, std::uint64_t first_capacity)
{
    return {Event::Kind::warning, "",
            concat("the queue ", queue.name(), " had to grow from ", counted(first_capacity, "item"),
                   " to avoid a deadlock; give it capacity = ", queue.capacity.load())};
}

} // namespace danbi::runtime
