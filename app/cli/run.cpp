// danbi run: checks, builds, and then becomes the program. So signals, streams and the exit status are
// the run's own, and it cannot outlive the command.
#include "app/cli/loading.h"
#include "app/cli/messages.h"
#include "app/services/history/history.h"
#include "app/services/history/recording.h"
#include "app/services/launch/cache.h"
#include "app/services/launch/invocation.h"
#include "app/services/launch/resources.h"
#include "app/services/launch/toolchain.h"
#include "graphs/file/disk.h"
#include "graphs/file/encoding.h"
#include "runtime/src/base/stop_signals.h"

#include <unistd.h>

namespace danbi::cli {
namespace {

// Those that may change a run's speed, and that its statistics do not show.
std::vector<std::string> notable_flags(const RunArguments &arguments)
{
    std::vector<std::string> flags;
    const std::vector<std::string> &words = arguments.passed_on;
    for (auto word = words.begin(); word != words.end(); ++word) {
        if (*word == "--strict" || *word == "--trace")
            flags.push_back(*word);
        else if (*word == "--memory-limit" && word + 1 != words.end())
            flags.push_back(*word + ' ' + word[1]);
    }
    if (arguments.ranks > 1)
        flags.push_back("--ranks " + std::to_string(arguments.ranks));
    if (arguments.debug)
        flags.emplace_back("--debug");
    if (!arguments.sanitizer.empty())
        flags.push_back("--sanitize " + arguments.sanitizer);
    return flags;
}

launch::CommandLine recorder_flags(const Runnable &graph, const RunArguments &arguments)
{
    try {
        if (arguments.unrecorded || !history::size_to_keep())
            return {};
        const auto opening_line = [&] {
            return history::opening_line(history::describe_run(arguments.graph, graph.plan, graph.files,
                                                               arguments.params, notable_flags(arguments)));
        };
        if (arguments.ports.python_fd >= 0 && arguments.ranks == 1)
            return fork_recorder(opening_line);
        const int file = launch::inherited_file(opening_line());
        return {"--recorder", launch::resources().cli, "--recorder-fd", std::to_string(file)};
    } catch (const std::runtime_error &fault) {
        say_warning(std::string("this run is not recorded: ") + fault.what());
        return {};
    }
}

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

// Tells the program how many ranks there are, and the profile to place the kernels by.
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

} // namespace

launch::BuildOptions build_options(const RunArguments &arguments)
{
    const char *no_colour = std::getenv("NO_COLOR");
    launch::BuildOptions options{.cache = launch::Cache::default_folder(),
                                 .sanitizer = arguments.sanitizer,
                                 .colour = isatty(STDERR_FILENO) && !(no_colour && *no_colour),
                                 .on_output = say,
                                 .with_mpi = arguments.ranks > 1,
                                 .debug = arguments.debug};
    if (!arguments.quiet) {
        options.on_compile = [](const std::filesystem::path &source) { say("Compiling " + shown(source)); };
        options.on_compile_runtime = [] {
            say("Compiling the runtime for this sanitizer, which is needed only once");
        };
    }
    return options;
}

void end_when_interrupted()
{
    for (const int number : runtime::stop_signals())
        std::signal(number, [](int) { _exit(interrupted); });
}

int run(const RunArguments &arguments)
{
    end_when_interrupted();
    const Runnable graph =
        load_runnable(arguments.graph, arguments.params, Purpose::running, &arguments.ports);
    if (arguments.ranks > 1 && arguments.ports.python_fd >= 0 && !graph.port_entries.empty())
        throw Refusal(
            "ranks share no memory with Python, so a graph with ports of its own runs there as one process");
    if (const std::string lacking = arguments.ranks > 1 ? launch::what_ranks_lack() : ""; !lacking.empty())
        throw Refusal("--ranks needs " + lacking);
    try {
        const launch::BuiltProgram program = launch::build_program(graph.plan, build_options(arguments));
        launch::CommandLine command = launch::invocation(
            program, graph.plan, graph.files, arguments.params,
            {history_file(), {runtime::FileUse::Kind::source, arguments.hostfile, "the hostfile"}});
        launch::append(command, recorder_flags(graph, arguments));
        launch::append(command, rank_flags(arguments, graph.plan));
        launch::append(command, arguments.passed_on);
        if (arguments.debug)
            command.emplace_back("--debug");
        if (arguments.quiet)
            command.emplace_back("--quiet");
        launch::hold_interrupts(); // the program lets them through once it can act on them
        launch::become(command);
    } catch (const std::runtime_error &fault) {
        throw Refusal(fault.what(), build_failed);
    }
}

} // namespace danbi::cli
