#include "app/services/launch/children.h"

#include "runtime/src/base/child_process.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <sstream>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace danbi::launch {
namespace {

[[noreturn]] void fail(const std::string &what, int cause = errno)
{
    throw std::system_error(cause, std::generic_category(), what);
}

// A compiler starts programs of its own, which a parent-death signal would not reach. So a process
// waits for the lifeline to close, as it does even after SIGKILL, and then kills their whole group.
[[noreturn]] void guard(const std::array<int, 2> &lifeline)
{
    if (setpgid(0, 0) != 0)
        _exit(1);
    close(lifeline[1]);
    dup2(lifeline[0], STDIN_FILENO);
    closefrom(STDIN_FILENO + 1);
    char byte = 0;
    while (read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR) {
    }
    kill(0, SIGKILL);
    _exit(0);
}

std::string take_contents(int file)
{
    std::string text(std::max<off_t>(lseek(file, 0, SEEK_END), 0), '\0');
    text.resize(std::max<ssize_t>(pread(file, text.data(), text.size(), 0), 0));
    return text;
}

} // namespace

Children::Children(std::vector<std::string> environment) : environment_(std::move(environment))
{
    for (char **each = environ; *each; ++each) {
        const std::string_view name(*each, std::strcspn(*each, "=") + 1);
        if (std::ranges::none_of(environment_, [&](const std::string &set) { return set.starts_with(name); }))
            environment_.emplace_back(*each);
    }
    std::array<int, 2> lifeline{};
    guardian_ = pipe2(lifeline.data(), O_CLOEXEC) == 0 ? child_process::fork_child(0) : -1;
    if (guardian_ < 0)
        fail("cannot start a process");
    if (guardian_ == 0)
        guard(lifeline);
    setpgid(guardian_, guardian_);
    close(lifeline[0]);
    lifeline_ = runtime::Descriptor(lifeline[1]);
}

Children::~Children()
{
    kill(-guardian_, SIGKILL);
    while (waitpid(-guardian_, nullptr, 0) > 0 || errno == EINTR) {
    }
}

void Children::start(const CommandLine &command, std::size_t tag)
{
    runtime::Descriptor file(memfd_create("output", MFD_CLOEXEC));
    const int output = file.get();
    if (output < 0)
        fail("cannot start " + command.front());

    const pid_t pid =
        child_process::start(command, {.descriptors = {{output, STDOUT_FILENO},
                                                       {output, STDERR_FILENO},
                                                       {child_process::null_device, STDIN_FILENO}},
                                       .closes_others = true,
                                       .group = guardian_,
                                       .environment = environment_});
    if (pid < 0)
        fail("cannot start " + command.front());
    running_[pid] = {tag, std::move(file)};
}

Finished Children::wait_for_one()
{
    for (;;) {
        int status = 0;
        const pid_t pid = waitpid(-guardian_, &status, 0);
        if (pid < 0 && errno != EINTR)
            fail("cannot wait for a tool");
        if (const auto ended = running_.extract(pid)) {
            std::string output = take_contents(ended.mapped().output.get());
            if (WIFSIGNALED(status))
                output += std::string(strsignal(WTERMSIG(status))) + '\n';
            return {ended.mapped().tag, status == 0, std::move(output)};
        }
    }
}

Finished run_tool(const CommandLine &command)
{
    Children children;
    children.start(command);
    return children.wait_for_one();
}

void become(const CommandLine &command)
{
    execv(command.front().c_str(), child_process::c_strings(command).data());
    fail("cannot start " + command.front());
}

std::vector<std::string> split(const std::string &text, char separator)
{
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);)
        parts.push_back(part);
    return parts;
}

std::vector<std::string> split_words(std::string_view text)
{
    std::vector<std::string> words;
    std::string word;
    for (std::size_t i = 0; i <= text.size(); ++i) {
        const char each = i < text.size() ? text[i] : ' ';
        if (each == '\\' && i + 1 < text.size()) {
            if (text[++i] != '\n')
                word += text[i];
        } else if (each != ' ' && each != '\t' && each != '\n') {
            word += each;
        } else if (!word.empty()) {
            words.push_back(std::exchange(word, {}));
        }
    }
    return words;
}

} // namespace danbi::launch
