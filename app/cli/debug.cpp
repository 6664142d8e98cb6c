// The run is a child that does what `danbi run` does, so its output, messages and exit status are the same.
#include "app/cli/commands.h"

#include "app/cli/loading.h"
#include "app/cli/messages.h"
#include "app/services/debug_client/console.h"
#include "app/services/debug_client/parsing.h"
#include "app/services/debug_client/received_graph.h"
#include "app/services/launch/resources.h"
#include "app/services/launch/socket.h"
#include "graphs/analysis/check.h"
#include "graphs/file/reader.h"
#include "runtime/src/base/child_process.h"

#include <array>
#include <cstring>

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

namespace danbi::cli {
namespace {

using debug_client::Console;
using Ending = Console::Ending;

// Says nothing, since the run has reported the graph's warnings itself.
graphs::Plan plan_of(const std::filesystem::path &file)
{
    const graphs::ReadResult read = graphs::load_graph(file);
    if (!read.graph)
        throw debug_client::CommandError("cannot read the run's graph: " + read.problem.message);
    graphs::CheckContext context(file, launch::resources().packs);
    graphs::CheckResult checked = graphs::check(*read.graph, context);
    if (!checked.plan)
        throw debug_client::CommandError("cannot read the run's graph: " + checked.problems.front().message);
    return std::move(*checked.plan);
}

int report_end(std::optional<launch::RunStatus> status)
{
    if (!status)
        throw Refusal("the connection closed before the run had ended", runtime::exit_failed);
    const runtime::ExitStatus code = runtime::exit_status_of(*status);
    if (code == runtime::exit_finished || code == runtime::exit_stopped)
        say(code == runtime::exit_finished ? "The run has finished." : "The run was stopped.");
    return code;
}

int attach(const std::string &socket_path)
{
    std::string error;
    const int socket = launch::connect_to_run(socket_path, error);
    if (socket < 0)
        throw Refusal(error);
    Console console(socket, true);
    const Ending ending = console.converse(
        [](const launch::GraphFiles &graph) { return plan_of(debug_client::ReceivedGraph(graph).file()); });
    if (ending == Ending::ended)
        return report_end(console.status());
    return ending == Ending::left ? success : ending == Ending::mistake ? bad_input : interrupted;
}

[[noreturn]] void become_the_run(RunArguments &arguments, int monitor, int input)
{
    setsid(); // Ctrl-C reaches the debugger alone
    dup2(input, STDIN_FILENO);
    fcntl(monitor, F_SETFD, 0);
    arguments.passed_on.insert(arguments.passed_on.end(),
                               {"--monitor-fd", std::to_string(monitor), "--paused"});
    _exit(run(arguments));
}

int wait_for(pid_t child)
{
    const int status = child_process::wait_for(child);
    if (WIFSIGNALED(status))
        throw Refusal(std::string("the run was ended by a signal: ") + strsignal(WTERMSIG(status)),
                      runtime::exit_failed);
    return WEXITSTATUS(status);
}

// For a graph with no inputs of its own, --input names the standard input.
std::string take_standard_input(RunArguments &arguments)
{
    std::vector<std::string> &inputs = arguments.ports.inputs;
    const graphs::ReadResult read = read_graph_file(arguments.graph);
    return inputs.size() == 1 && read.graph && read.graph->inputs.empty() ? std::exchange(inputs, {}).front()
                                                                          : "";
}

int start(RunArguments &arguments)
{
    const std::string input_file = take_standard_input(arguments);
    const int input = open(input_file.empty() ? "/dev/null" : input_file.c_str(), O_RDONLY | O_CLOEXEC);
    if (input < 0)
        throw std::system_error(errno, std::generic_category(), "cannot read " + input_file);
    std::array<int, 2> sockets{};
    const pid_t child = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) == 0
                            ? child_process::fork_child(SIGKILL)
                            : -1;
    if (child < 0)
        throw std::system_error(errno, std::generic_category(), "cannot start the run");
    if (child == 0)
        become_the_run(arguments, sockets[1], input);
    close(sockets[1]);
    close(input);

    // The console closes the socket as it goes, which cancels the run.
    const Ending ending = Console(sockets[0], false).converse([&](const launch::GraphFiles &) {
        return *load_checked(arguments.graph, arguments.params, Purpose::watching, &arguments.ports)
                    .checked.plan;
    });
    if (ending == Ending::interrupted)
        kill(child, SIGINT); // it may still be compiling
    const int status = wait_for(child);
    if (ending == Ending::mistake)
        return bad_input;
    return ending == Ending::left && status == interrupted ? success : status;
}

} // namespace

int debug_run(RunArguments arguments, const std::string &socket)
{
    if (socket.empty() == arguments.graph.empty())
        throw Refusal("give either a GRAPH or --attach SOCKET");
    if (socket.empty())
        return start(arguments);
    if (!arguments.passed_on.empty() || !arguments.params.empty() || !arguments.sanitizer.empty() ||
        arguments.debug || arguments.ranks > 1 || !arguments.ports.inputs.empty() ||
        !arguments.ports.outputs.empty())
        throw Refusal("an attached run has started already, so the flags of a run do not apply");
    return attach(socket);
}

} // namespace danbi::cli
