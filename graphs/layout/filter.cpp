// The input is a file in memory, so that only one pipe needs watching and no write can raise SIGPIPE.
#include "graphs/layout/filter.h"

#include "runtime/src/base/child_process.h"
#include "runtime/src/base/descriptor.h"

#include <poll.h>
#include <sys/mman.h>

namespace danbi::graphs {

namespace {

using runtime::Descriptor;

using Clock = std::chrono::steady_clock;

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

} // namespace

std::optional<std::string> run_filter(const std::vector<std::string> &command, const std::string &input,
                                      std::chrono::milliseconds time_limit)
{
    const auto deadline = Clock::now() + time_limit;
    const Descriptor source(memfd_create("danbi-layout", MFD_CLOEXEC));
    int ends[2];
    if (!runtime::write_all(source.get(), input) || lseek(source.get(), 0, SEEK_SET) != 0 ||
        pipe2(ends, O_CLOEXEC) != 0)
        return {};
    const Descriptor output(ends[0]);
    const pid_t child =
        child_process::start(command, {.descriptors = {{source.get(), STDIN_FILENO},
                                                       {ends[1], STDOUT_FILENO},
                                                       {child_process::null_device, STDERR_FILENO}}});
    close(ends[1]);
    if (child < 0)
        return {};
    std::optional<std::string> text = read_until(output.get(), deadline);
    const std::optional<int> status = child_process::wait_until(child, deadline);
    if (!status) {
        kill(child, SIGKILL);
        child_process::wait_for(child);
    }
    return status == 0 ? std::move(text) : std::nullopt;
}

} // namespace danbi::graphs
