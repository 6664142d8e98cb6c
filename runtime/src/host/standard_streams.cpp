#include "host/standard_streams.h"

#include "base/descriptor.h"
#include "base/text.h"
#include "base/waiting.h"

#include <poll.h>
#include <stdio_ext.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>
#include <cstdio>
#include <system_error>
#include <thread>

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
    // stdio remembers that a write failed, but not why.
    if (output_events() & (POLLERR | POLLHUP))
        return "cannot write to standard output: its reader has closed it (broken pipe)";
    return "cannot write to standard output: " +
           (refused ? cause : "a write failed; is there no space left?");
}

} // namespace

std::optional<std::string> poll_standard_output()
{
    if (ftrylockfile(stdout) != 0) // A kernel may be stuck inside printf.
        return ferror_unlocked(stdout) ? flush_and_check(false) : std::nullopt;
    std::optional<std::string> fault = flush_and_check(__fpending(stdout) > 0 && flushes_at_once());
    funlockfile(stdout);
    return fault;
}

std::optional<std::string> finish_standard_output(const std::function<void()> &meanwhile)
{
    if (__fpending(stdout) == 0 || flushes_at_once())
        return flush_and_check(true);
    std::optional<std::string> fault;
    std::atomic<std::uint32_t> is_flushed{0};
    const auto flush = [&] {
        flockfile(stdout);
        fault = flush_and_check(true);
        funlockfile(stdout);
        is_flushed.store(1);
        futex_wake(is_flushed, 1);
    };
    std::thread flusher;
    try {
        flusher = std::thread(flush);
    } catch (const std::system_error &) { // Without a thread, this one has to block.
        flush();
        return fault;
    }
    while (futex_wait_at_most(100 * millisecond, is_flushed, 0), is_flushed.load() == 0)
        meanwhile();
    flusher.join();
    return fault;
}

void StandardError::say(std::string_view text)
{
    const bool was_behind = is_behind();
    unsaid_ += text;
    if (!was_behind)
        send(0);
}

bool StandardError::send(int timeout_ms)
{
    std::string_view rest = unsaid_;
    for (pollfd room{STDERR_FILENO, POLLOUT, 0}; !rest.empty() && poll(&room, 1, timeout_ms) > 0;) {
        const std::string_view piece = rest.substr(0, PIPE_BUF); // A pipe with any room has this much.
        rest.remove_prefix(write_all(STDERR_FILENO, piece) ? piece.size() : rest.size());
    }
    unsaid_.erase(0, unsaid_.size() - rest.size());
    return unsaid_.empty();
}

} // namespace danbi::runtime
