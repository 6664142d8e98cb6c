// The scheduler of the DANBI paper, section 3.1, and its two reduced forms.
#include "scheduling/policy.h"

#include <algorithm>
#include <array>
#include <optional>

namespace danbi::runtime {

namespace {

struct Rules {
    std::string_view name;
    bool speculates; // PSS
    bool wanders;    // PRS
};

constexpr std::array known_rules{Rules{"danbi", true, true}, Rules{"qes-pss", true, false},
                                 Rules{"qes", false, false}};

class DanbiPolicy final : public Policy {
public:
    DanbiPolicy(Rules rules, const GraphView &graph, std::uint64_t seed)
        : rules_(rules), graph_(graph), random_(seed)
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
        double draw = uniform();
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
        if (!rules_.wanders || stalls_ == 0 || uniform() >= stalls_ / stalls_for_certain_move)
            return {kernel};
        return {static_cast<KernelId>(uniform() * static_cast<double>(graph_.kernels.size())), Rule::prs};
    }

    // In [0, 1), from the high bits of a linear congruential generator with Knuth's constants.
    double uniform()
    {
        random_ = random_ * 6364136223846793005U + 1442695040888963407U;
        return static_cast<double>(random_ >> 32) * 0x1p-32;
    }

    Rules rules_;
    const GraphView &graph_;
    std::uint64_t random_;
    unsigned stalls_ = 0; // in a row
};

} // namespace

std::vector<std::string_view> policy_names()
{
    std::vector<std::string_view> names(known_rules.size());
    std::ranges::transform(known_rules, names.begin(), &Rules::name);
    return names;
}

std::unique_ptr<Policy> make_policy(std::string_view name, const GraphView &graph, std::uint64_t seed)
{
    const auto *rules = std::ranges::find(known_rules, name, &Rules::name);
    return rules == known_rules.end() ? nullptr : std::make_unique<DanbiPolicy>(*rules, graph, seed);
}

} // namespace danbi::runtime
