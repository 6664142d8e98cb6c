// The trivial pipeline as a oneTBB flow graph of lightweight nodes: `tbb_flow_graph ITEMS THREADS TOKENS`
// prints the digest.
#include "tests/bench/graphs/pipeline/stages.h"
#include "tests/bench/peers/peer.h"

#include <oneapi/tbb/flow_graph.h>
#include <oneapi/tbb/global_control.h>

#include <iostream>

namespace {

namespace flow = tbb::flow;

struct Item {
    uint64_t number = 0, value = 0;
};

using Stage = flow::function_node<Item, Item, flow::lightweight>;

template <uint64_t stage(uint64_t)>
Stage parallel_stage(flow::graph &graph)
{
    return {graph, flow::unlimited, [](Item item) noexcept { return Item{item.number, stage(item.value)}; }};
}

} // namespace

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    const uint64_t items = std::stoull(argv[1]);
    const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, std::stoul(argv[2]));

    alignas(64) uint64_t counted = 0;
    alignas(64) uint64_t digest = 0;
    flow::graph graph;
    flow::input_node<Item> source(graph, [&](tbb::flow_control &control) {
        if (counted == items) {
            control.stop();
            return Item{};
        }
        const uint64_t number = counted++;
        return Item{number, number};
    });
    flow::limiter_node<Item> tokens(graph, std::stoul(argv[3]));
    Stage first = parallel_stage<first_stage>(graph);
    Stage second = parallel_stage<second_stage>(graph);
    Stage third = parallel_stage<third_stage>(graph);
    flow::sequencer_node<Item> order(graph, [](const Item &item) { return item.number; });
    // One that queued its items might take them out of order, and a lightweight one stalls the graph.
    flow::function_node<Item, flow::continue_msg, flow::rejecting> sink(graph, flow::serial,
                                                                        [&](Item item) noexcept {
                                                                            digest = fold(digest, item.value);
                                                                            return flow::continue_msg();
                                                                        });
    flow::make_edge(source, tokens);
    flow::make_edge(tokens, first);
    flow::make_edge(first, second);
    flow::make_edge(second, third);
    flow::make_edge(third, order);
    flow::make_edge(order, sink);
    flow::make_edge(sink, tokens.decrementer());
    timed([&] {
        source.activate();
        graph.wait_for_all();
    });
    std::cout << digest << '\n';
}
