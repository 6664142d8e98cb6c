// The scheduler of the DANBI paper, section 3.1, and its two reduced forms.
#include "policies/factories.h"

#include <algorithm>
#include <optional>

namespace danbi::runtime {

namespace {

struct Rules {
    bool speculates;      // This turns PSS on.
    bool moves_at_random; // This turns PRS on.
};

class DanbiPolicy final : public Policy {
public:
    DanbiPolicy(const GraphView &graph, WorkerId self, Rules rules)
        : rules_(rules), graph_(graph), random_(self)
    {}

    // Queue event scheduling (QES) moves to the kernel that can end the wait.
    Choice next(const Outcome &last) override
    {
        switch (last.reason) {
        case Outcome::Reason::input_empty:
            stalls_ = 0;
            return {graph_.queues[last.queue].writer, Rule::qes};
        case Outcome::Reason::output_full:
            stalls_ = 0;
            return {graph_.queues[last.queue].reader, Rule::qes};
        case Outcome::Reason::waiting_for_turn:
            ++stalls_;
            return {last.kernel, Rule::qes};
        case Outcome::Reason::refused:
        case Outcome::Reason::idle:
            return {};
        case Outcome::Reason::fired:
            break;
        }
        const std::optional<KernelId> move = rules_.speculates ? speculate(last.kernel) : std::nullopt;
        const Choice chosen = move ? Choice{*move, Rule::pss} : move_at_random(last.kernel);
        stalls_ = 0;
        return chosen;
    }

private:
    // The paper counts 10,000 turns of a spinning wait. Here each stall parks a firing, so a full window of
    // parked firings is the longest stall there is.
    static constexpr double stalls_for_certain_move = 64;

    // Speculative scheduling (PSS) moves before a queue runs empty or full, so that all tend to be half full.
    std::optional<KernelId> speculate(KernelId kernel)
    {
        const auto by_fill = [this](QueueId queue) { return graph_.fill(queue); };
        const GraphView::Node &node = graph_.kernels[kernel];
        double draw = random_.uniform();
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

    // Random scheduling (PRS) moves to any kernel, and is the likelier the longer a stall for a turn lasts.
    Choice move_at_random(KernelId kernel)
    {
        if (!rules_.moves_at_random || stalls_ == 0 || random_.uniform() >= stalls_ / stalls_for_certain_move)
            return {kernel};
        return {random_.below(graph_.kernels.size()), Rule::prs};
    }

    Rules rules_;
    const GraphView &graph_;
    Random random_;
    unsigned stalls_ = 0; // This counts the stalls in a row.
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
