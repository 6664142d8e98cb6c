// Captures some of the items that pass through a queue, for a viewer to draw.
#pragma once

#include "queues/queue.h"
#include "queues/tap.h"

#include <optional>

namespace danbi::runtime {

constexpr std::uint64_t most_probed_bytes = 16 << 20;

struct Capture {
    std::uint64_t first = 0;
    std::string bytes;
};

// Returns the items of a queue from number `first` on, as far as they are in it now. Items are numbered from
// the start of the run.
Capture items_in(const Queue &queue, std::uint64_t first, std::uint64_t count);

// Throws Error unless `count` of the queue's items can be captured at once in this process.
void check_probe(const Queue &queue, std::uint64_t count);

class Probe final : public Tap {
public:
    // A probe captures `count` consecutive items from a multiple of `align`, or with 0 the latest `count`.
    // Throws Error.
    Probe(const Queue &queue, std::uint64_t count, std::uint64_t align);
    ~Probe();
    Probe(const Probe &) = delete;
    Probe &operator=(const Probe &) = delete;

    // Returns the capture once it is whole or the stream has ended, and starts the next.
    std::optional<Capture> take();

    bool wants_items() const override { return align_ == 0 || !is_whole(); }
    void see(std::uint64_t position, const char *items, std::uint64_t count) override;

private:
    bool is_whole() const { return capture_.bytes.size() >= bytes_; }

    const Queue &queue_;
    const std::size_t item_size_, bytes_;
    const std::uint64_t align_;
    Capture capture_;
};

} // namespace danbi::runtime
