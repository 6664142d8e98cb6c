#include "stepping/narration.h"

#include "kernels/kernel.h"
#include "liveness/report.h"

namespace danbi::runtime {

std::string narrate(const Deed &deed)
{
    const std::string who = concat("'", deed.kernel->name, "' ");
    const std::string where = deed.port ? concat(" on port '", deed.port->name, "'") : "";
    switch (deed.kind) {
    case Deed::Kind::reserve:
        return deed.port ? concat(who, "reserved ", counted(deed.count, "item"), where)
                         : concat(who, "reserved its ports for firing ", deed.count);
    case Deed::Kind::refusal:
        return concat(who, "got NULL", where);
    case Deed::Kind::commit:
        return concat(who, "committed ", counted(deed.count, "item"), where);
    case Deed::Kind::firing:
        return concat(who, "made firing ", deed.count);
    case Deed::Kind::finish:
        break;
    }
    return who + "has ended";
}

std::string what_blocks(const Kernel &kernel, const Standing &standing)
{
    const std::string who = concat("'", kernel.name, "' ");
    if (standing.ended)
        return who + "has ended";
    if (standing.busy)
        return who + "is still running its code";
    for (const Wait &wait : standing.waits)
        if (wait.kind == Wait::Kind::items || wait.kind == Wait::Kind::room)
            return describe_wait(kernel, wait);
    if (standing.waits_for(Wait::Kind::readable) || standing.waits_for(Wait::Kind::writable))
        return concat(who, "waits until a descriptor can be ",
                      standing.waits_for(Wait::Kind::readable) ? "read" : "written");
    if (!kernel.run.started())
        return who + "waits for the init hooks to return";
    return who + "has not ended its firing yet";
}

// Whoever waits for other kernels is no news. The cause is one that waits for the world.
std::string what_blocks_all(const Run &run, const Standings &standings)
{
    for (const bool blocked : {false, true})
        for (const auto &kernel : run.kernels)
            if (const Standing &standing = standings[kernel->index];
                !standing.ended && standing.is_blocked() == blocked && (run.started() || standing.busy))
                return "no kernel can move: " + what_blocks(*kernel, standing);
    return "no kernel can move";
}

} // namespace danbi::runtime
