// Standard output and standard error. What kernels print through stdio is watched over, since they seldom
// check or flush it themselves.
#pragma once

#include <functional>
#include <optional>
#include <string>

namespace danbi::runtime {

// Flushes what it can without blocking, and gives the reason if any output was lost.
std::optional<std::string> poll_standard_output();

// Flushes everything, and gives the reason if any output was lost.
// While the reader has stalled, `meanwhile` is called a few times a second. It may end the process, but
// must not throw.
std::optional<std::string> finish_standard_output(const std::function<void()> &meanwhile);

// The runtime's messages are kept until standard error can take them, so that a reader that has stalled does
// not keep the supervisor from obeying Ctrl-C. They bypass stdio, whose lock a stuck kernel may hold.
class StandardError {
public:
    void say(std::string_view text);

    // Writes what it can, after waiting this long for room. Returns true if nothing is left.
    bool send(int timeout_ms);
    bool is_behind() const { return !unsaid_.empty(); }

private:
    std::string unsaid_;
};

} // namespace danbi::runtime
