// Starts child processes and waits for them. The runtime, the graph library and the app all include this
// header, so it needs nothing but the C library.
#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <optional>
#include <string>
#include <vector>

namespace danbi::child_process {

constexpr int null_device = -1; // As the source of a Redirection, it stands for /dev/null.

// The child gets this process's descriptor `from` as its own `to`. The two may be equal.
struct Redirection {
    int from, to;
};

// The child inherits whatever these options leave unsaid.
struct Options {
    std::vector<Redirection> descriptors;
    bool closes_others = false;           // Closes every descriptor above standard error.
    std::optional<pid_t> group;           // The child joins this process group, or leads a new one for 0.
    bool unblocks_signals = false;        // Empties the signal mask.
    bool resets_sigpipe = false;          // Gives SIGPIPE its default action.
    int parent_death_signal = 0;          // The child gets this signal when the thread that started it ends.
    std::vector<std::string> environment; // If it is not empty, it replaces this process's environment.
};

// Returns the null-terminated array that exec takes. It points into `strings`.
inline std::vector<char *> c_strings(const std::vector<std::string> &strings)
{
    std::vector<char *> pointers(strings.size() + 1);
    for (std::size_t i = 0; i < strings.size(); ++i)
        pointers[i] = const_cast<char *>(strings[i].c_str());
    return pointers;
}

// Waits for the child to end, and returns its wait status.
inline int wait_for(pid_t child)
{
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}

// Returns nothing if the child still runs at `deadline`, and -1 if its wait status is lost, as it is when
// SIGCHLD is ignored.
inline std::optional<int> wait_until(pid_t child, std::chrono::steady_clock::time_point deadline)
{
    int status = -1;
    for (; waitpid(child, &status, WNOHANG) == 0; usleep(200))
        if (std::chrono::steady_clock::now() >= deadline)
            return std::nullopt;
    return status;
}

// Returns as fork does, for a child that goes on in this program. A `parent_death_signal` of 0 is none.
inline pid_t fork_child(int parent_death_signal)
{
    const pid_t parent = getpid(), child = fork();
    if (child == 0 && parent_death_signal != 0) {
        prctl(PR_SET_PDEATHSIG, parent_death_signal);
        if (getppid() != parent) // The parent ended too early for the signal to be sent.
            _exit(1);
    }
    return child;
}

// Only the child itself can ask for a parent-death signal, which posix_spawn has no attribute for. A failed
// exec sends its cause back through a pipe, and a successful one closes that pipe.
inline pid_t fork_and_exec(char *const *words, char *const *environment, const Options &options)
{
    std::array<int, 2> causes{};
    if (pipe2(causes.data(), O_CLOEXEC) != 0)
        return -1;
    const pid_t child = fork_child(options.parent_death_signal);
    if (child == 0) {
        if (options.group)
            setpgid(0, *options.group);
        if (const sigset_t none{}; options.unblocks_signals)
            sigprocmask(SIG_SETMASK, &none, nullptr);
        if (options.resets_sigpipe)
            std::signal(SIGPIPE, SIG_DFL);
        for (const auto &[from, to] : options.descriptors) {
            dup2(from == null_device ? open("/dev/null", O_RDWR | O_CLOEXEC) : from, to);
            fcntl(to, F_SETFD, 0);
        }
        if (options.closes_others)
            close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC);
        execvpe(words[0], words, environment);
        [[maybe_unused]] const ssize_t written = write(causes[1], &errno, sizeof(int));
        _exit(1);
    }
    int cause = errno;
    close(causes[1]);
    const bool has_failed = child > 0 && read(causes[0], &cause, sizeof cause) > 0;
    close(causes[0]);
    if (has_failed)
        wait_for(child);
    errno = cause;
    return has_failed ? -1 : child;
}

// Unlike fork, posix_spawn copies no page tables, so it is as fast in a large process as in a small one.
inline pid_t spawn(char *const *words, char *const *environment, const Options &options)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (const auto &[from, to] : options.descriptors)
        if (from == null_device)
            posix_spawn_file_actions_addopen(&actions, to, "/dev/null", O_RDWR, 0);
        else
            posix_spawn_file_actions_adddup2(&actions, from, to);
    if (options.closes_others)
        posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes); // Its signal mask starts empty.
    posix_spawnattr_setpgroup(&attributes, options.group.value_or(0));
    sigset_t sigpipe{};
    sigaddset(&sigpipe, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes, &sigpipe);
    posix_spawnattr_setflags(&attributes,
                             static_cast<short>((options.group ? POSIX_SPAWN_SETPGROUP : 0) |
                                                (options.unblocks_signals ? POSIX_SPAWN_SETSIGMASK : 0) |
                                                (options.resets_sigpipe ? POSIX_SPAWN_SETSIGDEF : 0)));
    pid_t child = 0;
    const int cause = posix_spawnp(&child, words[0], &actions, &attributes, words, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    errno = cause;
    return cause == 0 ? child : -1;
}

// Starts `command`, whose first word is a path or a name on the PATH. Returns the child's process id, or -1
// with the cause in errno.
inline pid_t start(const std::vector<std::string> &command, const Options &options)
{
    const std::vector<char *> words = c_strings(command), given = c_strings(options.environment);
    char *const *environment = options.environment.empty() ? environ : given.data();
    return (options.parent_death_signal != 0 ? fork_and_exec : spawn)(words.data(), environment, options);
}

} // namespace danbi::child_process
