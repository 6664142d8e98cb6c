// danbi run: checks, builds, and then becomes the program. So signals, streams and the exit status are
// the run's own, and it cannot outlive the command.
#include "app/cli/guarding.h"
#include "app/cli/messages.h"
#include "app/cli/program.h"
#include "app/cli/rank_flags.h"
#include "app/services/history/recording.h"
#include "app/services/launch/invocation.h"
#include "app/services/launch/resources.h"
#include "app/services/launch/toolchain.h"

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
    if (!arguments.sanitizer.empty())
        flags.push_back("--sanitize " + arguments.sanitizer);
    return flags;
}

launch::CommandLine recorder_flags(const Runnable &graph, const RunArguments &arguments)
{
    try {
        if (arguments.unrecorded || !history::size_to_keep())
            return {};
        const int file = launch::inherited_file(history::opening_line(history::describe_run(
            arguments.graph, graph.plan, graph.files, arguments.params, notable_flags(arguments))));
        return {"--recorder", launch::resources().cli, "--recorder-fd", std::to_string(file)};
    } catch (const std::runtime_error &fault) {
        say_warning(std::string("this run is not recorded: ") + fault.what());
        return {};
    }
}

} // namespace

int run(const RunArguments &arguments)
{
    end_when_interrupted();
    const Runnable graph = load_runnable(arguments.graph, arguments.params);
    if (graph.refusal)
        return graph.refusal;
    if (const std::string lacking = arguments.ranks > 1 ? launch::what_ranks_lack() : ""; !lacking.empty()) {
        say_error("--ranks needs " + lacking);
        return bad_input;
    }
    try {
        const launch::BuiltProgram program = launch::build_program(graph.plan, build_options(arguments));
        launch::CommandLine command =
            launch::invocation(program, graph.plan, graph.files, arguments.params, {history_file()});
        launch::append(command, recorder_flags(graph, arguments));
        launch::append(command, rank_flags(arguments, graph.plan));
        launch::append(command, arguments.passed_on);
        if (arguments.quiet)
            command.emplace_back("--quiet");
        launch::hold_interrupts(); // the program lets them through once it can act on them
        launch::become(command);
    } catch (const std::runtime_error &fault) {
        say_error(fault.what());
        return build_failed;
    }
}

} // namespace danbi::cli
