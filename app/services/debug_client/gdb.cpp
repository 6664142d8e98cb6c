#include "app/services/debug_client/gdb.h"

#include "app/services/debug_client/parsing.h"
#include "app/services/debug_client/targets.h"
#include "app/services/launch/toolchain.h"
#include "codegen/export.h"
#include "codegen/symbols.h"
#include "runtime/src/base/child_process.h"

#include <fmt/core.h>

#include <cstring>
#include <fstream>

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

bool is_traced(std::int64_t pid)
{
    std::error_code fault;
    std::filesystem::directory_iterator task(fmt::format("/proc/{}/task", pid), fault);
    for (; !fault && task != std::filesystem::directory_iterator(); task.increment(fault))
        if (!thread_is_traced(task->path()))
            return false;
    return !fault;
}

// A graph's folder may have come from a stranger, so gdb runs only the system's scripts. It fetches nothing.
launch::CommandLine guarded_gdb()
{
    return {"gdb",  "-q",
            "-iex", "set auto-load local-gdbinit off",
            "-iex", "set auto-load safe-path $debugdir:$datadir/auto-load",
            "-iex", "set debuginfod enabled off"};
}

} // namespace

launch::CommandLine gdb_for_machines()
{
    launch::CommandLine command = guarded_gdb();
    launch::append(command, {"-nx", "--interpreter=mi"});
    return command;
}

std::string attach_fault(std::string_view message)
{
    int scope = 0;
    std::ifstream("/proc/sys/kernel/yama/ptrace_scope") >> scope;
    std::string start = fmt::format("gdb cannot attach to the run ({}).", trimmed(message));
    if (scope > 1) // A run with --debug lifts the limit of scope 1 itself.
        return fmt::format("{} This system forbids it: kernel.yama.ptrace_scope is {}, and must be 0 or 1.",
                           start, scope);
    if (message.find("not permitted") != std::string_view::npos)
        return start + " Another debugger may hold it, or this system or container forbids ptrace.";
    return start;
}

std::string fire_function(const graphs::Plan &plan, std::string_view kernel)
{
    return codegen::choose_symbols(plan).prefixes.at(find_kernel(plan, kernel).function) + "_fire";
}

launch::CommandLine gdb_command(std::int64_t pid, const graphs::Plan &plan, std::string_view kernel)
{
    launch::CommandLine command = guarded_gdb();
    launch::append(command, {"-p", std::to_string(pid), "-ex", "break " + fire_function(plan, kernel), "-ex",
                             "continue"});
    return command;
}

void run_gdb_here(const launch::CommandLine &command, std::int64_t pid,
                  const std::function<void()> &when_attached)
{
    // Standard output is the graph's, and Ctrl-C is now gdb's.
    const pid_t gdb = child_process::start(
        command, {.descriptors = {{STDERR_FILENO, STDOUT_FILENO}}, .unblocks_signals = true});
    if (gdb < 0)
        throw CommandError(fmt::format("cannot start gdb: {}", std::strerror(errno)));

    while (!is_traced(pid))
        if (child_process::wait_until(gdb, std::chrono::steady_clock::now() + std::chrono::milliseconds(20)))
            return;
    when_attached();
    child_process::wait_for(gdb);
}

std::string shell_text(const launch::CommandLine &command)
{
    std::string text;
    for (const std::string &word : command)
        text += (text.empty() ? "" : " ") + codegen::shell_word(word);
    return text;
}

} // namespace danbi::debug_client
