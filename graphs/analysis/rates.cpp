// What declared rates say about queues that are too small, or that must fill up.
#include "graphs/analysis/flow.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

namespace danbi::graphs {

namespace {

// Sets of kernels whose firings stand in fixed ratios. Logarithms, since a long chain's ratio overflows.
class Ratios {
public:
    explicit Ratios(std::size_t kernels) : parent_(kernels), size_(kernels, 1), log_ratio_(kernels)
    {
        std::iota(parent_.begin(), parent_.end(), 0);
    }

    // The items that the edge gets for each one that it loses, as far as the edges so far decide: else 1.
    long double add(const Edge &edge)
    {
        auto [writer, log_written] = root_of(edge.writer);
        auto [reader, log_read] = root_of(edge.reader);
        long double surplus = log_written - log_read;
        if (*edge.push != *edge.pop)
            surplus += std::log(static_cast<long double>(*edge.push) / static_cast<long double>(*edge.pop));
        if (writer == reader)
            return std::exp(surplus);
        if (size_[reader] > size_[writer]) {
            std::swap(reader, writer);
            surplus = -surplus;
        }
        parent_[reader] = writer;
        size_[writer] += size_[reader];
        log_ratio_[reader] = surplus;
        return 1;
    }

private:
    std::pair<std::size_t, long double> root_of(std::size_t kernel) const
    {
        long double log_ratio = 0;
        for (; parent_[kernel] != kernel; kernel = parent_[kernel])
            log_ratio += log_ratio_[kernel];
        return {kernel, log_ratio};
    }

    std::vector<std::size_t> parent_, size_;
    std::vector<long double> log_ratio_; // of a kernel's firings to its parent's
};

// A capacity with which the two ends never wait for each other.
std::int64_t sufficient_capacity(const Edge &edge, std::int64_t least)
{
    std::int64_t both = 0;
    if (!edge.push || !edge.pop || !edge.peek || __builtin_add_overflow(*edge.push - 1, *edge.peek, &both))
        return least;
    return std::max(both, least);
}

} // namespace

void check_capacities(const Unfolding &run)
{
    for (const Edge &edge : run.edges) {
        const Queue &queue = *edge.queue;
        const std::int64_t firing = std::max(edge.push.value_or(1), edge.peek.value_or(1));
        const std::int64_t least = std::max<std::int64_t>(firing, std::ssize(queue.initial.items()));
        if (!edge.capacity || *edge.capacity >= least)
            continue;
        const std::int64_t enough = sufficient_capacity(edge, least);
        const std::string need =
            firing < least
                ? fmt::format("its {} initial items", least)
                : fmt::format("the {} items of one firing of '{}'", firing,
                              run.plan.kernels[edge.peek == firing ? edge.reader : edge.writer].name);
        edge.scope->warning({&queue, nullptr, "capacity"},
                            fmt::format("the queue to '{}' has a capacity of {}, less than {}; {} would do",
                                        queue.to.text(), *edge.capacity, need, enough),
                            fix_in(&Graph::queues, queue.id, fmt::format("Set the capacity to {}", enough),
                                   [enough](Queue &edited) { edited.capacity = enough; }));
    }
}

void check_balance(const Unfolding &run)
{
    constexpr long double rounding = 1e-13L;
    Ratios ratios(run.plan.kernels.size());
    for (const Edge &edge : run.edges) {
        if (!edge.push || !edge.pop)
            continue;
        const long double gain = ratios.add(edge);
        if (std::abs(gain - 1) > rounding)
            edge.scope->warning(
                {edge.queue, nullptr, "to"},
                fmt::format(
                    "inconsistent rates: '{}' pushes {:.10g} items for each one that '{}' pops, so {}",
                    edge.queue->from.text(), static_cast<double>(gain), edge.queue->to.text(),
                    gain > 1 ? "this queue fills without bound" : "this queue runs dry while others fill"));
    }
}

} // namespace danbi::graphs
