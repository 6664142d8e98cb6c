#include "observe/step_messages.h"

#include "execution/kernel.h"
#include "observe/deadlock_report.h"

namespace danbi::runtime {

std::string narrate(const StepEvent &event)
{
    const std::string who = concat("'", event.kernel->name, "' ");
    const std::string where = event.port ? concat(" on port '", event.port->name, "'") : "";
    switch (event.kind) {
    case StepEvent::Kind::reserve:
        return event.port ? concat(who, "reserved ", counted(event.count, "item"), where)
                          : concat(who, "reserved its ports for firing ", event.count);
    case StepEvent::Kind::refusal:
        return concat(who, "got NULL", where);
    case StepEvent::Kind::commit:
        return concat(who, "committed ", counted(event.count, "item"), where);
    case StepEvent::Kind::firing:
        return concat(who, "made firing ", event.count);
    case StepEvent::Kind::finish:
        break;
    }
    return who + "has ended";
}

std::string what_blocks(const Kernel &kernel, const KernelState &state)
{
    const std::string who = concat("'", kernel.name, "' ");
    if (state.ended)
        return who + "has ended";
    if (state.busy)
        return who + "is still running its code";
    for (const Wait &wait : state.waits)
        if (wait.kind == Wait::Kind::items || wait.kind == Wait::Kind::description ||
            wait.kind == Wait::Kind::room)
            return describe_wait(kernel, wait);
    if (state.waits_for(Wait::Kind::readable) || state.waits_for(Wait::Kind::writable))
        return concat(who, "waits until a descriptor can be ",
                      state.waits_for(Wait::Kind::readable) ? "read" : "written");
    if (!kernel.run.started())
        return who + "waits for the init hooks to return";
    return who + "has not ended its firing yet";
}

// A kernel that waits for something outside the graph is named first, since the others only wait for it.
std::string what_blocks_all(const Run &run, const KernelStates &states)
{
    for (const bool blocked : {false, true})
        for (const auto &kernel : run.kernels)
            if (const KernelState &state = states[kernel->index];
                !state.ended && state.is_blocked() == blocked && (run.started() || state.busy))
                return "no kernel can move: " + what_blocks(*kernel, state);
    return "no kernel can move";
}

} // namespace danbi::runtime
