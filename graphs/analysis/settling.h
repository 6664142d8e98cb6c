// Settles one kernel as its settle function will in the running program, as far as the facts are known.
#pragma once

#include "graphs/analysis/unfolding.h"

namespace danbi::graphs {

// A stream's description, with the kernel that stated each fact.
struct TracedStream {
    streams::Stream stream;
    std::array<std::size_t, streams::properties.size()> origins{}; // indices into Plan::kernels
};

// One input of a kernel, as it arrives.
struct Arrival {
    const Edge *edge = nullptr; // null for the graph's own input, or where a queue is missing
    TracedStream traced;
};

struct SettledPort {
    std::optional<std::int64_t> pop, peek, push, pad_before;
    TracedStream traced; // of an input, once the graph's own inputs have stated what they do
};

struct SettledKernel {
    std::vector<SettledPort> inputs, outputs;
    std::vector<Inherited> inherited;
    std::vector<Entry> params; // the values of a library kernel's parameters that depend on its streams
};

class Settler {
public:
    explicit Settler(Unfolding &run) : run_(run) {}

    // Reports each problem once, however often the kernel is settled.
    SettledKernel settle(std::size_t kernel, const std::vector<Arrival> &arrivals);

    bool takes_found = false; // Whether CheckContext::found stands in for the headers.

private:
    class Pass;

    Value value_of(const Expression &leaf);

    Unfolding &run_;
    std::unordered_map<std::string_view, const Value *> params_, buffers_; // filled when first needed
    std::set<std::pair<std::size_t, std::string>> reported_;
};

} // namespace danbi::graphs
