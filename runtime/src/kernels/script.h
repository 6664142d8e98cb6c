// Calls of parallel block kernels, with their windows given as places and not as addresses, so that any rank
// can make them.
#pragma once

#include "base/clock.h"

#include <functional>
#include <span>
#include <vector>

namespace danbi::runtime {

class BlockContext;
class Pokes;
class Worker;

struct StageCall {
    // The context's windows have been set. False if the run is cancelled or the kernel fails.
    bool make(BlockContext &context, Worker &worker);

    std::uint64_t kernel, first, firings;
    Nanos duration = 0;
};

using Areas = std::vector<std::span<char>>;

struct Script {
    enum class Side : std::uint32_t { input, scratch, output };

    struct Place {
        Side side;
        std::uint32_t area = 0; // which of the inputs or outputs
        std::uint64_t offset = 0;
    };

    struct Copy {
        std::uint64_t after_call;
        Place from, to;
        std::uint64_t bytes;
    };

    void clear();

    // Afterwards the calls have their durations. Unless all were made, it is false and none has firings.
    bool perform(const Areas &inputs, const Areas &outputs,
                 const std::function<BlockContext &(std::size_t call)> &context_for, Worker &worker);

    std::vector<StageCall> calls;
    std::vector<Place> windows; // of each call: its inputs, then its outputs
    std::vector<Copy> copies;
    std::uint64_t scratch_bytes = 0;
};

// Firings that are reserved and committed here, and that another rank makes.
class Outing {
public:
    // Under the unit's lock, once the outputs are filled. `made` is what became of the script's calls.
    virtual void come_home(std::span<const StageCall> made, Pokes &pokes) = 0;

    Script script;
    Areas inputs, outputs;

protected:
    ~Outing() = default;
};

} // namespace danbi::runtime
