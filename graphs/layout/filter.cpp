// The input is a file in memory, so that only one pipe needs watching and no write can raise SIGPIPE.
#include "graphs/layout/filter.h"

#include "graphs/file/descriptor.h"

#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <thread>

namespace danbi::graphs {

namespace {

using Clock = std::chrono::steady_clock;

// 0 if it did not start.
pid_t spawn(std::vector<std::string> &command, int input, int output)
{
    std::vector<char *> arguments;
    arguments.reserve(command.size() + 1);
    for (std::string &word : command)
        arguments.push_back(word.data());
    arguments.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child = 0;
    const int error = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    return error ? 0 : child;
}

std::optional<std::string> read_until(int fd, Clock::time_point deadline)
{
    std::string text;
    for (char block[1 << 16]; Clock::now() < deadline;) {
        pollfd readable{.fd = fd, .events = POLLIN};
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
        if (poll(&readable, 1, std::max(static_cast<int>(left.count()), 0)) <= 0)
            continue;
        const ssize_t count = read(fd, block, sizeof block);
        if (count == 0)
            return text;
        if (count > 0)
            text.append(block, static_cast<std::size_t>(count));
    }
    return {};
}

bool succeeds(pid_t child, Clock::time_point deadline)
{
    int status = 0;
    pid_t ended = 0;
    while ((ended = waitpid(child, &status, WNOHANG)) == 0 && Clock::now() < deadline)
        std::this_thread::sleep_for(std::chrono::microseconds(200));
    if (ended != 0)
        return ended == child && status == 0;
    kill(child, SIGKILL);
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return false;
}

} // namespace

std::optional<std::string> run_filter(std::vector<std::string> command, const std::string &input,
                                      std::chrono::milliseconds time_limit)
{
    const auto deadline = Clock::now() + time_limit;
    const Descriptor source(memfd_create("danbi-layout", MFD_CLOEXEC));
    int ends[2];
    if (!source.write_all(input) || lseek(source.get(), 0, SEEK_SET) != 0 || pipe2(ends, O_CLOEXEC) != 0)
        return {};
    const Descriptor output(ends[0]);
    const pid_t child = spawn(command, source.get(), Descriptor(ends[1]).get());
    if (!child)
        return {};
    std::optional<std::string> text = read_until(output.get(), deadline);
    return succeeds(child, deadline) ? std::move(text) : std::nullopt;
}

} // namespace danbi::graphs
