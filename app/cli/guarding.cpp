#include "app/cli/guarding.h"

#include "app/services/history/history.h"
#include "app/services/launch/invocation.h"
#include "graphs/model/types.h"

#include <unordered_map>

namespace danbi::cli {

runtime::FileUse history_file()
{
    return {runtime::FileUse::Kind::source, history::History().file(), "the history of runs"};
}

void guard_output(const runtime::FileUse &written, const graphs::Plan &plan,
                  std::span<const std::string> params, const std::string &statistics)
{
    using enum runtime::FileUse::Kind;
    runtime::FileGuard guard;
    guard.add(history_file());
    guard.add({source, statistics, "the statistics"});
    for (const runtime::FileUse &use : launch::sources_of(plan))
        guard.add(use);
    for (const graphs::PlanBuffer &buffer : plan.buffers)
        guard.add({input, plan.folder / buffer.file, "a buffer"});

    std::unordered_map<std::string, std::string> paths;
    for (const graphs::PlanParam &param : plan.params)
        paths[param.name] = param.value.string() == "-" ? "-" : plan.folder / param.value.string();
    for (const std::string &assignment : params)
        paths[assignment.substr(0, assignment.find('='))] = assignment.substr(assignment.find('=') + 1);
    for (const graphs::PlanKernel &kernel : plan.kernels) {
        const graphs::PlanFunction &function = plan.functions[kernel.function];
        for (std::size_t i = 0; i < function.params.size(); ++i)
            if (const std::string &name = function.params[i].name;
                graphs::is_path_param(name) && !function.writes(name))
                guard.add({input, paths[kernel.params[i].name], "'" + kernel.name + "'"});
    }
    guard.add(written);
}

} // namespace danbi::cli
