// What a run has to tell its user. Any thread writes; the supervisor's thread reads and passes it on.
#pragma once

#include "base/text.h"
#include "base/waiting.h"

#include <optional>
#include <string>
#include <vector>

namespace danbi::runtime {

struct Resize {
    std::string from, to;
    std::uint64_t capacity;
};

struct StuckWait {
    std::string kernel, from, to;
    std::string wants; // This is "items", "room" or "ticket".
};

struct Event {
    enum class Kind { grew, warning, failure, deadlock };

    Kind kind;
    std::string kernel;
    std::string message;
    std::optional<Resize> resize; // This says what has grown, or what would end the deadlock.
    std::vector<StuckWait> waits;
    std::string call; // For a crash, this is the JSON of the firings and their windows.
};

inline std::string line_for(const Event &event)
{
    const bool is_warning = event.kind == Event::Kind::warning;
    const bool names_kernel = event.message.starts_with(concat("'", event.kernel, "' "));
    const std::string about = event.kernel.empty() || names_kernel
                                  ? ""
                                  : concat("kernel '", event.kernel, is_warning ? "': " : "' failed: ");
    return concat(is_warning ? "warning: " : "error: ", about, event.message, "\n");
}

class EventLog {
public:
    explicit EventLog(const Doorbell &doorbell) : doorbell_(doorbell) {}

    void add(Event event)
    {
        const LockGuard hold(lock_);
        events_.push_back(std::move(event));
        doorbell_.ring();
    }

    std::vector<Event> take()
    {
        const LockGuard hold(lock_);
        return std::move(events_);
    }

private:
    const Doorbell &doorbell_;
    Lock lock_{Lock::Level::leaf};
    std::vector<Event> events_ DANBI_GUARDED_BY(lock_);
};

} // namespace danbi::runtime
