// danbi run: checks, builds, and then becomes the program. So signals, streams and the exit status are
// the run's own, and it cannot outlive the command.
#include "app/cli/messages.h"
#include "app/cli/program.h"
#include "app/cli/rank_flags.h"
#include "app/history/recording.h"
#include "app/launch/invocation.h"
#include "app/launch/resources.h"
#include "app/launch/toolchain.h"

#include <algorithm>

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

// As after a slip of the shell's completion. The program checks the files that it opens itself.
bool would_overwrite_its_source(const RunArguments &arguments, const graphs::Plan &plan)
{
    std::vector<std::filesystem::path> sources{arguments.graph};
    for (const graphs::PlanFunction &function : plan.functions)
        sources.push_back(function.source);
    const auto overwrites = [&](const std::string &flag, const std::filesystem::path &file) {
        std::error_code ignored;
        const auto is_file = [&](const auto &source) {
            return std::filesystem::equivalent(file, source, ignored);
        };
        const bool is_a_graph = file.extension() == ".danbi" && std::filesystem::exists(file, ignored);
        return (flag == "--stats" || flag == "--trace") &&
               (is_a_graph || std::ranges::any_of(sources, is_file));
    };
    const auto flag = std::ranges::adjacent_find(arguments.passed_on, overwrites);
    if (flag != arguments.passed_on.end())
        say_error(*flag + " would overwrite the source file " + flag[1] + "; name another file");
    return flag != arguments.passed_on.end();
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
    if (would_overwrite_its_source(arguments, graph.plan))
        return bad_input;
    if (const std::string lacking = arguments.ranks > 1 ? launch::what_ranks_lack() : ""; !lacking.empty()) {
        say_error("--ranks needs " + lacking);
        return bad_input;
    }
    try {
        const std::filesystem::path program = launch::build_program(graph.plan, build_options(arguments));
        launch::CommandLine command = launch::invocation(program, graph.plan, graph.files, arguments.params);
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
