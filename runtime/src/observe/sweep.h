// Captures one stretch of time from one or several queues, for a scope. With a trigger, that stretch lies
// around an edge. The edge is sought here, in every item, because a viewer sees only part of a fast stream.
#pragma once

#include "execution/breakpoint.h"
#include "observe/probe.h"

#include <memory>

namespace danbi::runtime {

class Sweep {
public:
    // Where the channels or the rate are 0, the stream's description gives them.
    struct Source {
        const Queue *queue = nullptr;
        std::uint64_t channels = 0;
        double sample_rate = 0;
    };

    // It watches the first source. An edge is a number that passes `fires`, after one that has passed `arms`.
    struct Trigger {
        bool is_single = false;
        std::uint64_t before = 0; // This many of the frames come before the edge.
        std::uint64_t channel = 0;
        std::size_t elements = 1, step = 0; // An item holds this many numbers, `step` bytes apart.
        ItemTest arms, fires;
    };

    struct Result {
        std::vector<Capture> parts;        // There is one for each source, which may be empty.
        std::optional<std::uint64_t> edge; // This is the number of an item of the first source.
    };

    // The stretch is as long as `frames` frames of the first source. Throws Error.
    Sweep(std::uint64_t frames, const std::vector<Source> &sources, std::optional<Trigger> trigger);
    ~Sweep();

    // Returns what is new to show, if anything is. `is_last` says that no more items will come.
    std::optional<Result> take(bool is_last);

private:
    class Track;
    struct Frames {
        std::uint64_t first = 0, end = 0;
    };

    std::uint64_t frames() const;
    Frames around(std::uint64_t edge) const;
    std::optional<Result> take_latest();
    std::optional<Result> take_triggered(bool is_last);

    const std::uint64_t frames_;
    const std::optional<Trigger> trigger_;
    // Only the first source's lock holder stores the edge. The other sources read it under their own locks.
    std::atomic<std::uint64_t> edge_{never};
    std::atomic<bool> is_spent_{false}; // A single shot has been taken.
    std::uint64_t shown_until_ = 0;
    int takes_since_edge_ = 0;
    std::vector<std::unique_ptr<Track>> tracks_;
};

} // namespace danbi::runtime
