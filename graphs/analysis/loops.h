// Finds the kernels that are worth compiling into one C loop: each cycle of block kernels, and each chain or
// fan-out of parallel ones with small firings.
//
// A loop assumes the rates that the parameters' defaults give. The runtime checks them, and makes separate
// calls if they differ. So a loop is never needed for a right result, and may depend on few values: not on
// the number of a cycle's initial items or the length of its delays, once they last for a lap.
#pragma once

#include "graphs/analysis/plan.h"

namespace danbi::graphs {

struct LoopMember {
    struct Input {
        std::size_t pop = 1, peek = 1; // Only the peek of an input that a link feeds is assumed.

        bool operator==(const Input &) const = default;
    };

    std::size_t function = 0; // This is an index into Plan::functions.
    std::vector<Input> inputs;
    std::vector<std::size_t> pushes;
    std::size_t firings = 1; // The member fires this often in a lap.

    bool operator==(const LoopMember &) const = default;
};

// These two are as in <danbi/loop.h>.
struct LoopLink {
    std::size_t writer = 0, output = 0, reader = 0, input = 0;
    std::size_t held = 0;
    bool is_exact = true;

    bool operator==(const LoopLink &) const = default;
};

struct LoopStep {
    std::size_t member = 0, firings = 0;

    bool operator==(const LoopStep &) const = default;
};

// Groups of kernels with the same shape can share their code.
struct LoopShape {
    bool is_cycle = false;
    std::vector<LoopMember> members;
    std::vector<LoopLink> links;
    std::vector<LoopStep> steps;

    bool operator==(const LoopShape &) const = default;
};

struct Loop {
    LoopShape shape;
    std::vector<std::size_t> kernels; // Each member has its index into Plan::kernels here.
};

struct Loops {
    std::vector<Loop> loops;    // The cycles come first. No kernel is in two loops.
    std::vector<bool> in_cycle; // This follows Plan::kernels.
};

// flow.delay is a dynamic kernel, but once its zeros are out, it only copies its input.
bool only_copies(const PlanFunction &function);

// `can_inline` is asked about an index into Plan::functions.
Loops find_loops(const Plan &plan, const std::function<bool(std::size_t function)> &can_inline);

} // namespace danbi::graphs
