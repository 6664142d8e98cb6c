#include "tests/support/command.h"

#include <array>
#include <csignal>

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

namespace danbi::test {
namespace {

using Pipe = std::array<int, 2>;

Pipe open_pipe()
{
    Pipe ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        throw std::system_error(errno, std::generic_category(), "pipe");
    return ends;
}

void close_once(int &descriptor)
{
    if (descriptor >= 0)
        close(descriptor);
    descriptor = -1;
}

void read_some(int &descriptor, std::string &text)
{
    std::array<char, 65536> bytes;
    const ssize_t count = read(descriptor, bytes.data(), bytes.size());
    if (count > 0)
        text.append(bytes.data(), count);
    else if (count == 0 || errno != EINTR)
        close_once(descriptor);
}

[[noreturn]] void become(std::vector<std::string> arguments, CommandOptions &options)
{
    for (const int number : {SIGINT, SIGTERM, SIGPIPE})
        std::signal(number, SIG_DFL);
    setenv("XDG_CACHE_HOME", shared_cache().c_str(), 1);
    setenv("XDG_CONFIG_HOME", DANBI_BINARY_DIR "/tests/home/config", 1);
    setenv("XDG_DATA_HOME", DANBI_BINARY_DIR "/tests/home/data", 1);
    setenv("DANBI_SANITIZED_RUNTIMES", DANBI_BINARY_DIR "/lib", 1);
    // No test reaches the user's speakers, microphone or radio.
    setenv("PULSE_SERVER", "unix:/dev/null", 1);
    setenv("ALSA_CONFIG_PATH", "/dev/null", 1);
    setenv("SOAPY_SDR_ROOT", "/dev/null", 1);
    unsetenv("SOAPY_SDR_PLUGIN_PATH");
    unsetenv("DANBI_PATH");
    unsetenv("DANBI_HISTORY");
    for (std::string &assignment : options.environment)
        putenv(assignment.data());

    std::vector<char *> pointers(arguments.size() + 1);
    for (std::size_t i = 0; i < arguments.size(); ++i)
        pointers[i] = arguments[i].data();
    if (options.folder.empty() || chdir(options.folder.c_str()) == 0)
        execvp(pointers[0], pointers.data());
    std::perror(pointers[0]);
    _exit(127);
}

} // namespace

std::filesystem::path source_folder()
{
    return DANBI_SOURCE_DIR;
}

std::filesystem::path danbi_program()
{
    return DANBI_BINARY_DIR "/bin/danbi";
}

std::filesystem::path shared_cache()
{
    return DANBI_BINARY_DIR "/tests/cache";
}

Command::Command(const std::vector<std::string> &arguments, CommandOptions options)
    : name_(arguments.at(0)),
      options_(std::move(options)),
      deadline_(std::chrono::steady_clock::now() + options_.timeout)
{
    std::signal(SIGPIPE, SIG_IGN); // a child may end without reading its input
    const Pipe in = open_pipe(), out = open_pipe(), err = open_pipe();
    pid_ = fork();
    if (pid_ < 0)
        throw std::system_error(errno, std::generic_category(), "fork");
    if (pid_ == 0) {
        setpgid(0, 0);
        prctl(PR_SET_PDEATHSIG, SIGKILL); // a test that is killed must not leave an endless run
        dup2(in[0], STDIN_FILENO);
        dup2(out[1], STDOUT_FILENO);
        dup2(err[1], STDERR_FILENO);
        become(arguments, options_);
    }
    setpgid(pid_, pid_);
    for (const int theirs : {in[0], out[1], err[1]})
        close(theirs);
    in_ = in[1];
    out_ = out[0];
    err_ = err[0];
    exit_ = static_cast<int>(syscall(SYS_pidfd_open, pid_, 0));
    fcntl(in_, F_SETFL, O_NONBLOCK);
}

Command::~Command()
{
    kill(-pid_, SIGKILL); // the leader is reaped only here, so the group's number is still ours
    waitpid(pid_, nullptr, 0);
    for (int *descriptor : {&in_, &out_, &err_, &exit_})
        close_once(*descriptor);
}

void Command::signal(int number) const
{
    kill(pid_, number);
}

void Command::close_output()
{
    close_once(out_);
}

bool Command::wait_for_output(std::string_view text)
{
    exchange_until([&] { return out_ < 0 || result_.out.find(text) != std::string::npos; });
    return result_.out.find(text) != std::string::npos;
}

bool Command::wait_for_error(std::string_view text)
{
    exchange_until([&] { return err_ < 0 || result_.err.find(text) != std::string::npos; });
    return result_.err.find(text) != std::string::npos;
}

CommandResult Command::wait()
{
    exchange_until([&] { return out_ < 0 && err_ < 0 && exit_ < 0; });
    siginfo_t end{};
    waitid(P_PID, pid_, &end, WEXITED | WNOWAIT);
    result_.status = end.si_status + (end.si_code == CLD_EXITED ? 0 : 128);
    return result_;
}

CommandResult Command::finish()
{
    exchange_until([&] { return in_ < 0 || sent_ == options_.input.size(); });
    close_once(in_);
    return wait();
}

void Command::exchange_until(const std::function<bool()> &done)
{
    while (!done()) {
        const auto left =
            std::chrono::ceil<std::chrono::milliseconds>(deadline_ - std::chrono::steady_clock::now());
        if (left.count() <= 0)
            throw std::runtime_error(name_ + " did not get there in time. It said: " + result_.err);
        std::array<pollfd, 4> watched{{{sent_ < options_.input.size() ? in_ : -1, POLLOUT, 0},
                                       {out_, POLLIN, 0},
                                       {err_, POLLIN, 0},
                                       {exit_, POLLIN, 0}}};
        poll(watched.data(), watched.size(), static_cast<int>(left.count()));
        if (watched[0].revents)
            write_some();
        if (watched[1].revents)
            read_some(out_, result_.out);
        if (watched[2].revents)
            read_some(err_, result_.err);
        if (watched[3].revents)
            close_once(exit_);
    }
}

void Command::write_some()
{
    const ssize_t count = write(in_, options_.input.data() + sent_, options_.input.size() - sent_);
    if (count >= 0)
        sent_ += count;
    else if (errno != EAGAIN && errno != EINTR)
        close_once(in_);
}

CommandResult run_command(const std::vector<std::string> &arguments, CommandOptions options)
{
    return Command(arguments, std::move(options)).finish();
}

CommandResult run_danbi(std::vector<std::string> arguments, CommandOptions options)
{
    arguments.insert(arguments.begin(), danbi_program());
    return run_command(arguments, std::move(options));
}

} // namespace danbi::test
