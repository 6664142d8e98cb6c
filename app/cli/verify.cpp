// danbi verify: runs a graph at several worker counts, and names the first item that differs.
#include "app/services/verify/verify.h"
#include "app/cli/guarding.h"
#include "app/cli/messages.h"
#include "app/cli/program.h"
#include "app/services/launch/workers_text.h"
#include "runtime/src/base/sizes.h"

#include <fmt/core.h>

namespace danbi::cli {
namespace {

void print_report(const verify::Report &report)
{
    fmt::print("{}\n", report.message);
    if (report.difference)
        fmt::print("{}\n", report.difference->hint);
    for (const std::string &note : report.notes)
        fmt::print("Note: {}\n", note);
}

} // namespace

int verify_graph(const RunArguments &run, const VerifyArguments &arguments)
{
    end_when_interrupted();
    const auto kept =
        arguments.keep.empty() ? std::optional<std::uint64_t>(0) : runtime::parse_size(arguments.keep);
    if (!kept || arguments.workers.size() < 2) {
        say_error(kept ? "--workers takes at least two counts, such as 1,2,8"
                       : "--keep takes a size such as 64M or 2G, not '" + arguments.keep + "'");
        return bad_input;
    }
    Runnable graph = load_runnable(run.graph, run.params);
    if (graph.refusal)
        return graph.refusal;
    guard_output(standard_output, graph.plan, run.params);
    return status_of_trials([&] {
        verify::Options options{.workers = arguments.workers,
                                .params = run.params,
                                .flags = run.passed_on,
                                .limits = {std::chrono::duration<double>(arguments.seconds), *kept},
                                .build = build_options(run)};
        if (!run.quiet)
            options.on_run = [](int count) { say("Running with " + launch::workers_text(count)); };
        const verify::Outcome outcome = verify::verify(std::move(graph.plan), options);
        if (arguments.json)
            fmt::print("{}\n", verify::to_json(outcome.report));
        else
            print_report(outcome.report);
        return outcome.exit_status;
    });
}

} // namespace danbi::cli
