// Calls a graph's kernels in a plain blocked loop on one thread: what a programmer would write by hand, and
// so what the runtime at one worker is measured against. It has no scheduler, fibers, atomics or clock. A
// kernel that lacks items calls the kernel that makes them, and a push never waits.
#pragma once

#include "base/aligned_bytes.h"
#include "execution/description.h"
#include "queues/mirrored_memory.h"

#include <memory>

namespace danbi::plain {

struct Kernel;
struct Port;

// What one output has pushed and some reader has yet to pop.
class Ring {
public:
    explicit Ring(std::size_t item_size) : item_size_(item_size) {}

    char *at(std::uint64_t item) const { return memories_.back()->at((item - origin_) * item_size_); }

    // Makes room for the items from `oldest` to `end`, of which those before `pushed` are kept.
    void hold(std::uint64_t oldest, std::uint64_t pushed, std::uint64_t end);

private:
    std::size_t item_size_;
    std::uint64_t origin_ = 0;
    std::vector<std::unique_ptr<runtime::MirroredMemory>> memories_; // an old one may have an open window
};

struct Port {
    danbi_port handle{}; // first. It lends no span, so every reserve comes to us
    Kernel *kernel = nullptr;
    const danbi_port_info *info = nullptr;
    std::uint64_t position = 0;
    std::size_t open = 0;

    Port *source = nullptr; // of an input
    std::vector<Port *> *readers = nullptr;
    Ring *ring = nullptr; // of an output

    std::size_t available() const { return source->position - position; }

    // Of an input: whether its writer could be made to supply `count` items.
    bool fill(std::size_t count) const;
    // Of an output.
    char *room(std::size_t count) const;
};

struct Kernel {
    const danbi_kernel_spec *spec = nullptr;
    char *fields = nullptr;
    std::vector<Port> inputs, outputs;
    std::uint64_t firings = 0;
    std::uint64_t limit = UINT64_MAX;
    std::size_t block = 1; // the most firings of one call
    std::size_t committed = 0;
    bool is_running = false;
    bool has_ended = false;
    bool moved = false;
    bool starved = false;
    runtime::AlignedBytes scratch;

    // One call, which aims at `wanted` more items on `output` if there is one.
    void fire(const Port *output = nullptr, std::size_t wanted = 0);
    void end();

private:
    danbi_status fire_block(std::size_t count);
};

// A block call's largest window is about `block_bytes`. Returns the seconds from the first firing to the
// last.
double run(runtime::Description &description, std::size_t block_bytes);

} // namespace danbi::plain
