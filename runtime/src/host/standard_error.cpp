#include "host/standard_error.h"

#include "base/descriptor.h"

#include <poll.h>
#include <unistd.h>

#include <climits>

namespace danbi::runtime {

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
