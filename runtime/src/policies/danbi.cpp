// The scheduler of the DANBI paper, section 3.1, and its two reduced forms.
#include "policies/families.h"

#include <algorithm>
#include <optional>

namespace danbi::runtime {

namespace {

struct Rules {
    bool speculates; // PSS
    bool wanders;    // PRS
};

class DanbiPolicy final : public Policy {
public:
    DanbiPolicy(const GraphView &graph, WorkerId self, Rules rules)
        : rules_(rules), graph_(graph), dice_(self)
    {}

    // QES: go to the kernel that can end the wait.
    Choice next(const Pause &pause) override
    {
        switch (pause.reason) {
        case Pause::Reason::input_empty:
            stalls_ = 0;
            return {graph_.queues[pause.queue].writer, Rule::qes};
        case Pause::Reason::output_full:
            stalls_ = 0;
            return {graph_.queues[pause.queue].reader, Rule::qes};
        case Pause::Reason::waiting_for_turn:
            ++stalls_;
            return {pause.kernel, Rule::qes};
        case Pause::Reason::refused:
        case Pause::Reason::idle:
            return {};
        case Pause::Reason::fired:
            break;
        }
        const std::optional<KernelId> move = rules_.speculates ? speculate(pause.kernel) : std::nullopt;
        const Choice chosen = move ? Choice{*move, Rule::pss} : wander(pause.kernel);
        stalls_ = 0;
        return chosen;
    }

private:
    // The paper counts 10,000 turns of a spinning wait. Here each stall parks a firing, so a full window of
    // parked firings is the longest stall there is.
    static constexpr double stalls_for_certain_move = 64;

    // PSS: move before a queue runs empty or full, so that all tend to half.
    std::optional<KernelId> speculate(KernelId kernel)
    {
        const auto by_fill = [this](QueueId queue) { return graph_.fill(queue); };
        const GraphView::Node &node = graph_.kernels[kernel];
        double draw = dice_.uniform();
        if (!node.inputs.empty()) {
            const QueueId emptiest = std::ranges::min(node.inputs, {}, by_fill);
            draw -= std::max(1 - 2 * graph_.fill(emptiest), 0.0) / 2;
            if (draw < 0)
                return graph_.queues[emptiest].writer;
        }
        if (!node.outputs.empty()) {
            const QueueId fullest = std::ranges::max(node.outputs, {}, by_fill);
            draw -= std::max(2 * graph_.fill(fullest) - 1, 0.0) / 2;
            if (draw < 0)
                return graph_.queues[fullest].reader;
        }
        return std::nullopt;
    }

    // PRS: the longer the stall for a turn, the likelier a move to any kernel.
    Choice wander(KernelId kernel)
    {
        if (!rules_.wanders || stalls_ == 0 || dice_.uniform() >= stalls_ / stalls_for_certain_move)
            return {kernel};
        return {dice_.below(graph_.kernels.size()), Rule::prs};
    }

    Rules rules_;
    const GraphView &graph_;
    Dice dice_;
    unsigned stalls_ = 0; // in a row
};

} // namespace

Policies make_danbi(GraphView &graph)
{
    return one_for_each_worker<DanbiPolicy>(graph, Rules{true, true});
}

Policies make_qes_pss(GraphView &graph)
{
    return one_for_each_worker<DanbiPolicy>(graph, Rules{true, false});
}

Policies make_qes(GraphView &graph)
{
    return one_for_each_worker<DanbiPolicy>(graph, Rules{false, false});
}

} // namespace danbi::runtime
