#include "app/cli/rank_flags.h"

#include "app/cli/messages.h"
#include "app/services/history/history.h"
#include "app/services/history/recording.h"
#include "app/services/launch/invocation.h"
#include "graphs/file/disk.h"
#include "graphs/file/encoding.h"

namespace danbi::cli {
namespace {

std::string inherited_path(std::string_view contents)
{
    return "/proc/self/fd/" + std::to_string(launch::inherited_file(contents));
}

// A program reads only ASCII, so it gets a decoded copy of a file with a byte-order mark.
std::string plain_hostfile(const std::string &path)
{
    std::error_code ignored;
    std::string cause;
    const auto bytes =
        std::filesystem::is_regular_file(path, ignored) ? graphs::read_file(path, cause) : std::nullopt;
    if (!bytes || !graphs::marked_encoding(*bytes))
        return path;
    return inherited_path(
        graphs::TextDecoder().decode(*bytes, true).erase(0, graphs::byte_order_mark.size()));
}

// A run of a few milliseconds measures only its start.
std::optional<history::RecordedRun> last_telling_run(const std::string &graph, const graphs::Plan &plan)
{
    constexpr double least_seconds = 0.1;
    constexpr std::size_t most_tried = 20;
    const history::History runs;
    for (const history::RunSummary &summary : runs.list({graph, most_tried})) {
        const bool ran_well =
            summary.status == launch::RunStatus::finished || summary.status == launch::RunStatus::stopped;
        if (!ran_well || summary.seconds < least_seconds)
            continue;
        if (std::optional<history::RecordedRun> run = runs.find(summary.id);
            run && launch::is_run_of(run->stats, plan))
            return run;
    }
    return std::nullopt;
}

std::string recorded_profile(const RunArguments &arguments, const graphs::Plan &plan)
{
    try {
        const bool has_history = history::size_to_keep() && !history::History::default_folder().empty();
        const auto run = has_history ? last_telling_run(arguments.graph, plan) : std::nullopt;
        if (!run)
            return "";
        if (!arguments.quiet)
            say("Placing the kernels by the profile of run " + std::to_string(run->summary.id));
        return inherited_path(run->statistics);
    } catch (const std::runtime_error &fault) {
        say_warning(std::string("the kernels are placed without a profile: ") + fault.what());
        return "";
    }
}

} // namespace

launch::CommandLine rank_flags(const RunArguments &arguments, const graphs::Plan &plan)
{
    launch::CommandLine flags{"--ranks", std::to_string(arguments.ranks)};
    if (!arguments.hostfile.empty())
        flags.insert(flags.end(), {"--hostfile", plain_hostfile(arguments.hostfile)});
    if (arguments.ranks == 1)
        return arguments.hostfile.empty() ? launch::CommandLine() : flags;
    const std::string profile =
        arguments.profile.empty() ? recorded_profile(arguments, plan) : arguments.profile;
    if (!profile.empty())
        flags.insert(flags.end(), {"--profile", profile});
    return flags;
}

} // namespace danbi::cli
