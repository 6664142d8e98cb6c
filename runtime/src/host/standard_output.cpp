#include "host/standard_output.h"

#include "base/text.h"

#include <poll.h>
#include <stdio_ext.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>
#include <cstdio>
#include <future>

namespace danbi::runtime {

namespace {

short output_events()
{
    pollfd polled{STDOUT_FILENO, POLLOUT, 0};
    poll(&polled, 1, 0);
    return polled.revents;
}

bool flushes_at_once()
{
    struct stat status{};
    const bool is_file = fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode);
    return is_file || (__fpending(stdout) <= PIPE_BUF && output_events() != 0);
}

std::optional<std::string> flush_and_check(bool flush)
{
    const bool refused = flush && fflush_unlocked(stdout) != 0;
    const std::string cause = refused ? last_system_error() : "";
    if (!refused && !ferror_unlocked(stdout))
        return std::nullopt;
    // stdio keeps that a write failed, but not why.
    if (output_events() & (POLLERR | POLLHUP))
        return "cannot write to standard output: its reader has closed it (broken pipe)";
    return "cannot write to standard output: " +
           (refused ? cause : "a write failed; is there no space left?");
}

} // namespace

std::optional<std::string> tend_standard_output()
{
    if (ftrylockfile(stdout) != 0) // a kernel may be stuck inside printf
        return ferror_unlocked(stdout) ? flush_and_check(false) : std::nullopt;
    std::optional<std::string> fault = flush_and_check(__fpending(stdout) > 0 && flushes_at_once());
    funlockfile(stdout);
    return fault;
}

std::optional<std::string> finish_standard_output(const std::function<void()> &meanwhile)
{
    if (__fpending(stdout) == 0 || flushes_at_once())
        return flush_and_check(true);
    auto flushed = std::async(std::launch::async | std::launch::deferred, [] {
        flockfile(stdout);
        std::optional<std::string> fault = flush_and_check(true);
        funlockfile(stdout);
        return fault;
    });
    while (flushed.wait_for(std::chrono::milliseconds(100)) == std::future_status::timeout)
        meanwhile();
    return flushed.get();
}

} // namespace danbi::runtime
