// A random graph, as plain data, and the arithmetic of its kernels. The runtime and the interpreter each
// give it their own reading of queues, order and the end of the stream.
#pragma once

#include "tests/runtime/test_graph.h"

namespace danbi::test {

enum class Role {
    block,     // fixed rates; a source if it has no inputs
    burst,     // a dynamic source
    steered,   // an item of input 0 decides how much is read from input 1, and written to each output
    chunks,    // reads up to `size` items a firing, and pushes a trailer when it finishes
    countdown, // sends items round a loop on output 1, fewer each time, until the loop runs dry
    delay,     // pushes `size` zeros, and then copies its input
    sink,
};

// When a kernel gives the description of its output 0, for which the kernels after it then wait.
enum class Describes { not_at_all, in_init, in_a_firing, by_pushing };

struct NodeRecipe {
    Role role = Role::block;
    bool parallel = false;
    std::vector<Rate> inputs;
    std::vector<std::size_t> outputs;
    std::optional<std::uint64_t> firings;
    bool ends_itself = false; // by danbi_done_after, not by `firings` in the graph
    bool drawn_ticket = false;
    bool is_plain_delay =
        false; // The runtime is told that it only copies. Else it is like any dynamic kernel.
    std::size_t size = 1;
    Describes describes = Describes::not_at_all;
};

struct EdgeRecipe {
    std::size_t from, output, to, input;
    QueueOptions options;
    std::size_t pad_before = 0, pad_after = 0;
};

struct Recipe {
    std::vector<NodeRecipe> nodes; // only feedback edges lead to an earlier one
    std::vector<EdgeRecipe> edges;
    bool settles = false;               // padding and descriptions need this
    std::optional<std::uint64_t> loops; // This seed finds its compiled loops.
};

Recipe random_recipe(std::uint64_t seed);
Recipe fusable_recipe(std::uint64_t seed); // This has longer streams, and mostly what can be compiled.
std::string describe(const Recipe &recipe);

// Order matters to it, so any swap, loss or repeat shows at the sinks.
inline std::int64_t mix(std::int64_t state, std::int64_t item)
{
    const std::uint64_t mixed =
        (static_cast<std::uint64_t>(state) ^ static_cast<std::uint64_t>(item)) * 0x9E3779B97F4A7C15U + 1;
    return static_cast<std::int64_t>((mixed ^ mixed >> 29) >> 1);
}

inline std::int64_t mix_all(std::int64_t state, const std::int64_t *items, std::size_t count)
{
    for (std::size_t i = 0; i < count; ++i)
        state = mix(state, items[i]);
    return state;
}

// What a control item tells a steered kernel.
struct Steering {
    explicit Steering(std::int64_t control) : dice(mix(control, 0)) {}

    std::size_t roll(int which, std::int64_t sides) const
    {
        return static_cast<std::size_t>(mix(dice, which) % sides);
    }
    std::size_t pop() const { return roll(0, 3); }
    std::size_t peek() const { return pop() + roll(1, 3); }
    std::size_t pushes(std::size_t output) const { return roll(2 + static_cast<int>(output), 4); }

    std::int64_t dice;
};

// The copies of `value` less one that a countdown sends round again.
inline std::size_t rounds_after(std::int64_t value)
{
    return value == 0 ? 0 : 1 + static_cast<std::size_t>(value % 4 == 1);
}

// A live kernel flips the bits of its salt in all that it computes. Its change hook keeps a history, so a
// change that is lost, repeated or misplaced alters the salt for good.
struct Salt {
    void change(std::int64_t old_gain, std::uint64_t first_firing)
    {
        history = mix(mix(history, old_gain), static_cast<std::int64_t>(first_firing));
    }
    std::int64_t with(std::int64_t gain) const { return history ^ gain; }

    std::int64_t history = 0;
};

struct GainChange {
    std::size_t node;
    std::uint64_t position;
    std::int64_t gain;
};

// What one run does to the kernels' gains. Only the kernels that are listed as live have one.
struct Retuning {
    std::vector<std::size_t> live_nodes;
    std::string replay;
    bool turns_knobs = false;
};

struct Streams {
    std::vector<Items> sinks;          // by node; empty for the others
    std::vector<std::uint64_t> pushed; // by edge
    std::string changes;               // as recorded
};

// One firing at a time on unbounded queues, with nothing of the runtime.
Streams interpret(const Recipe &recipe, const std::vector<GainChange> &changes);

// On the runtime. Fills `failure` if the run did not finish.
// A run that starts paused is also stepped at random, by `seed`, which also places the kernels on the ranks.
Streams execute(const Recipe &recipe, const Retuning &retuning, const runtime::Settings &settings,
                std::size_t ranks, std::uint64_t seed, std::string &failure);

// This counts the calls that compiled loops have made so far, in cycles and elsewhere.
struct LoopCalls {
    std::atomic<std::uint64_t> in_cycles{0}, in_stages{0};
};
inline LoopCalls loop_calls;

} // namespace danbi::test
