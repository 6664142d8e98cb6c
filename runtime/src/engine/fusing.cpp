#include "engine/fusing.h"

#include "execution/cycle_runner.h"
#include "execution/kernel.h"

#include <algorithm>
#include <unordered_map>

namespace danbi::runtime {

void add_loops_and_runners(Run &run, const Description &description)
{
    if (run.settings.debug)
        return;
    std::unordered_map<std::string_view, Kernel *> named;
    for (std::size_t i = 0; !description.loops.empty() && i < run.kernels.size(); ++i)
        named[run.kernels[i]->name] = run.kernels[i].get();
    for (const LoopDescription &loop : description.loops) {
        std::vector<Kernel *> members;
        members.reserve(loop.kernels.size());
        for (const std::string &name : loop.kernels)
            members.push_back(named[name]);
        if (members.size() > CompiledLoop::most_members || std::ranges::count(members, nullptr) > 0)
            throw Error(exit_invalid, "the loop of '", loop.kernels[0], "' does not fit the graph");
        if (std::ranges::none_of(members, &Kernel::is_proxy))
            run.loops.push_back(std::make_unique<CompiledLoop>(*loop.code, std::move(members)));
    }
    for (Cycle &cycle : run.cycles)
        if (CycleRunner::suits(cycle))
            cycle.runner = run.runners.emplace_back(std::make_unique<CycleRunner>(cycle)).get();
}

} // namespace danbi::runtime
