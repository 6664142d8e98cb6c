// Works out what other values of the parameters do to a graph's kernels, by running the wiring's functions
// again on copies. It changes nothing in the run.
#pragma once

#include "engine/netlist.h"
#include "execution/live_values.h"
#include "execution/run.h"
#include "host/wiring.h"

#include <set>

namespace danbi::runtime {

class Retuning {
public:
    // The values that a run has set, and the kernels whose outputs they have moved.
    struct State {
        Parameters::Changes values;
        std::map<KernelId, Settlement> moved;
    };

    struct Outcome {
        State state;
        std::map<KernelId, LiveValues> kernels; // These are the values that differ from before.
        std::map<std::string, std::string> derived_values;
    };

    // Make it before the run starts, since init hooks and changes write to the kernels' own structs.
    Retuning(danbi_graph &graph, const Netlist &shape, const Run &run);

    // Goes from `before` to outcome.state, whose values are the new ones. It starts at the `touched` kernels,
    // and follows centre frequencies downstream if `spreads`. Throws Error if the graph cannot take that.
    void work_out(const State &before, const std::set<KernelId> &touched, bool spreads, Outcome &outcome);

    // Gives the description of a queue's stream in that state.
    danbi_signal signal_of(QueueId queue, const State &state) const;

    const Netlist &shape() const { return shape_; }

private:
    struct Trial {
        AlignedBytes fields;
        Settlement settlement;
        LiveValues values;
        std::map<std::string, std::string> derived_values;
    };

    Trial evaluate(KernelId kernel, const State &state);
    bool retune(KernelId kernel, const State &before, Outcome &outcome);
    [[noreturn]] void refuse_move(KernelId kernel) const;

    danbi_graph &graph_;
    const Description &description_;
    const Run &run_;
    const Netlist &shape_;
    std::vector<std::size_t>
        places_; // This gives each kernel's place in an order in which writers come first.
    std::vector<AlignedBytes> copies_;
};

} // namespace danbi::runtime
