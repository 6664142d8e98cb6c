#include "app/services/debug_client/gdb.h"

#include "app/services/debug_client/parsing.h"
#include "app/services/debug_client/targets.h"
#include "codegen/symbols.h"

#include <fmt/core.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <thread>

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace danbi::debug_client {
namespace {

bool thread_is_traced(const std::filesystem::path &task)
{
    std::ifstream status(task / "status");
    for (std::string line; std::getline(status, line);)
        if (line.starts_with("TracerPid:"))
            return line != "TracerPid:\t0";
    return true; // it has just ended
}

} // namespace

launch::CommandLine gdb_command(std::int64_t pid, const graphs::Plan &plan, std::string_view kernel)
{
    const std::string prefix = codegen::choose_symbols(plan).prefixes.at(find_kernel(plan, kernel).function);
    return {"gdb", "-q", "-p", std::to_string(pid), "-ex", "break " + prefix + "_fire", "-ex", "continue"};
}

bool is_traced(std::int64_t pid)
{
    std::error_code fault;
    std::filesystem::directory_iterator task(fmt::format("/proc/{}/task", pid), fault);
    for (; !fault && task != std::filesystem::directory_iterator(); task.increment(fault))
        if (!thread_is_traced(task->path()))
            return false;
    return !fault;
}

void run_gdb_here(const launch::CommandLine &command, std::int64_t pid,
                  const std::function<void()> &when_attached)
{
    std::vector<char *> words(command.size() + 1);
    for (std::size_t i = 0; i < command.size(); ++i)
        words[i] = const_cast<char *>(command[i].c_str());

    // Standard output is the graph's, and Ctrl-C is now gdb's.
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_adddup2(&streams, STDERR_FILENO, STDOUT_FILENO);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t signals;
    posix_spawnattr_init(&signals);
    posix_spawnattr_setsigmask(&signals, &none);
    posix_spawnattr_setflags(&signals, POSIX_SPAWN_SETSIGMASK);
    pid_t gdb = 0;
    const int cause = posix_spawnp(&gdb, words.front(), &streams, &signals, words.data(), environ);
    posix_spawnattr_destroy(&signals);
    posix_spawn_file_actions_destroy(&streams);
    if (cause != 0)
        throw CommandError(fmt::format("cannot start gdb: {}", std::strerror(cause)));

    while (!is_traced(pid)) {
        if (waitpid(gdb, nullptr, WNOHANG) != 0)
            return;
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    when_attached();
    waitpid(gdb, nullptr, 0);
}

std::string shell_text(const launch::CommandLine &command)
{
    std::string text;
    for (const std::string &word : command)
        text += (text.empty() ? "" : " ") + (word.find(' ') == std::string::npos ? word : '\'' + word + '\'');
    return text;
}

} // namespace danbi::debug_client
