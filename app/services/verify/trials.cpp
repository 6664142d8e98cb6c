#include "app/services/verify/trials.h"

#include "app/services/launch/invocation.h"
#include "app/services/launch/toolchain.h"

#include <fmt/core.h>

#include <algorithm>

#include <sys/signalfd.h>

namespace danbi::verify {
namespace {

// Points the `path` of library kernels that write into `folder`. The user's own kernels may as well read
// theirs, so those stay, and each gets a note.
std::vector<std::string> divert_outputs(graphs::Plan &plan, std::span<const std::string> params,
                                        const std::filesystem::path &folder)
{
    const auto paths = launch::paths_in(plan, params);
    std::vector<std::string> notes;
    for (graphs::PlanKernel &kernel : plan.kernels) {
        const graphs::PlanFunction &function = plan.functions[kernel.function];
        const auto field = std::ranges::find(function.params, graphs::PlanField{"path", "string"});
        if (field == function.params.end() || !function.writes("path"))
            continue;
        if (function.pack.empty()) {
            notes.push_back(
                fmt::format("'{}' is your own kernel, so it used its path in every run.", kernel.name));
            continue;
        }
        // A parameter of its own, since a reader may share the graph's. The name's ending may choose a
        // format.
        graphs::Expression &path = kernel.params[field - function.params.begin()];
        std::filesystem::path value = paths.at(path.name);
        if (!value.empty() && value != "-")
            value = folder / fmt::format("output-{}-{}", plan.params.size(), value.filename().string());
        path.name = fmt::format("{}.diverted-path", kernel.name);
        plan.params.push_back({.name = path.name, .type = "string", .value = value.string()});
    }
    return notes;
}

int hold_interrupts()
{
    std::signal(SIGPIPE, SIG_IGN); // a run may end without reading its input
    const sigset_t held = launch::hold_interrupts();
    return signalfd(-1, &held, SFD_CLOEXEC);
}

} // namespace

Trials::Trials(graphs::Plan &plan, const TrialOptions &options)
    : notes(divert_outputs(plan, options.params, place_)),
      command_(launch::invocation(launch::build_program(plan, options.build), plan, {}, options.params)),
      interrupts_(hold_interrupts())
{
    launch::append(command_, options.flags);
}

Recording Trials::run(const char *name, int workers, const Limits &limits, const launch::CommandLine &flags)
{
    launch::CommandLine command = command_;
    launch::append(command, flags);
    std::filesystem::remove_all(place_ / name);
    return record(std::move(command), workers, place_ / name, limits, input_, interrupts_.get());
}

} // namespace danbi::verify
