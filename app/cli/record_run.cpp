// danbi record-run: what a program of `danbi run` calls at its end. See app/services/history/recording.h.
#include "app/cli/commands.h"
#include "app/cli/messages.h"
#include "app/services/history/recording.h"
#include "app/services/launch/invocation.h"
#include "runtime/src/base/child_process.h"

#include <array>

#include <sys/socket.h>
#include <unistd.h>

namespace danbi::cli {

int record_run(const std::function<std::string()> &opening_line)
{
    try {
        std::string lines = opening_line ? opening_line() : "";
        const std::size_t opening_size = lines.size();
        std::array<char, 65536> bytes;
        for (ssize_t count = 0; (count = read(STDIN_FILENO, bytes.data(), bytes.size())) > 0;)
            lines.append(bytes.data(), count);
        if (opening_line && lines.size() == opening_size) // The run could not start, or was killed.
            return success;
        history::History history;
        history.on_warning = say_warning;
        history::record(history, lines);
        return success;
    } catch (const std::runtime_error &fault) {
        say_warning(std::string("this run is not recorded: ") + fault.what());
        return bad_input;
    }
}

launch::CommandLine fork_recorder(const std::function<std::string()> &opening_line)
{
    std::array<int, 2> sockets{};
    const pid_t child =
        socketpair(AF_UNIX, SOCK_STREAM, 0, sockets.data()) == 0 ? child_process::fork_child(SIGKILL) : -1;
    if (child < 0)
        throw std::system_error(errno, std::generic_category(), "cannot start its recorder");
    if (child == 0) {
        launch::hold_interrupts();
        dup2(sockets[0], STDIN_FILENO);
        close_range(STDERR_FILENO + 1, ~0U, 0);
        _exit(record_run(opening_line));
    }
    close(sockets[0]);
    return {"--recorder-pid", std::to_string(child), "--recorder-fd", std::to_string(sockets[1])};
}

} // namespace danbi::cli
