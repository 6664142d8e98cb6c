#include "host/recorder.h"

#include "base/clock.h"
#include "base/output_file.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

namespace danbi::runtime {

void hand_to_recorder(const std::string &program, int file, std::string_view stats)
{
    if (lseek(file, 0, SEEK_END) < 0 || !write_all(file, stats) || lseek(file, 0, SEEK_SET) < 0)
        return;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, file, STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    std::string path = program, command = "record-run";
    const std::array<char *, 3> arguments{path.data(), command.data(), nullptr};
    pid_t child = 0;
    const bool started = posix_spawn(&child, path.c_str(), &actions, nullptr, arguments.data(), environ) == 0;
    posix_spawn_file_actions_destroy(&actions);

    const Nanos deadline = now() + 5 * second;
    while (started && waitpid(child, nullptr, WNOHANG) == 0) {
        if (now() > deadline) {
            kill(child, SIGKILL);
            return;
        }
        usleep(500);
    }
}

} // namespace danbi::runtime
