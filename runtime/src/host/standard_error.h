// The runtime's messages are kept until standard error can take them, so that a reader that has stalled
// does not keep the supervisor from obeying Ctrl-C. They bypass stdio, whose lock a stuck kernel may
// hold.
#pragma once

#include <string>

namespace danbi::runtime {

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
