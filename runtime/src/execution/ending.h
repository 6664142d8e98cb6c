// How a kernel has ended. Other ranks are told this, and the first tells lost items from mere leftovers by
// it.
#pragma once

#include "queues/queue.h"

namespace danbi::runtime {

struct Ending {
    enum class Cause : std::uint8_t { ran_out, chose, called_off };

    struct Input {
        std::uint64_t popped, overlap;
        bool was_refused = false; // A dynamic kernel has met the stream's end here.
    };

    struct Output {
        std::uint64_t written, expected;
    };

    Cause cause = Cause::ran_out;
    std::uint64_t firings = 0, most_firings = never; // Only a block kernel has these.
    std::vector<Input> inputs;
    std::vector<Output> outputs;
};

void fields_of(auto &message, Ending &ending)
{
    message(ending.cause, ending.firings, ending.most_firings, ending.inputs, ending.outputs);
}

} // namespace danbi::runtime
