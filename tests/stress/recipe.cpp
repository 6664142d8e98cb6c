#include "tests/stress/recipe.h"

#include <numeric>
#include <random>

namespace danbi::test {

namespace {

class Cook {
public:
    explicit Cook(std::uint64_t seed) : random_(seed), roomy_(one_in(3)) {}

    Recipe cook()
    {
        for (std::size_t sources = between(1, 2); sources > 0; --sources)
            add_source();
        for (std::size_t parts = between(1, 6); parts > 0; --parts) {
            switch (between(0, 12)) {
            case 0:
                add_chunks();
                break;
            case 1:
                add_accumulating_loop();
                break;
            case 2:
                add_drying_loop();
                break;
            case 3:
            case 4:
            case 5:
                add_steered();
                break;
            case 6:
            case 7:
                add_mesh();
                break;
            case 8:
                add_cycle();
                break;
            default:
                add_blocks();
            }
        }
        return with_sinks(!one_in(3));
    }

    Recipe cook_fusable()
    {
        roomy_ = !one_in(4);
        const bool has_cycles = !one_in(3);
        add_connected({.outputs = {between(1, 2)}, .firings = between(200, 500) * (has_cycles ? 1 : 5)}, 0);
        if (!has_cycles)
            one_in(2) ? add_mesh(false) : add_chain();
        for (std::size_t cycles = has_cycles ? between(1, 2) : 0; cycles > 0; --cycles)
            add_cycle();
        return with_sinks(one_in(4));
    }

private:
    Recipe with_sinks(bool settles)
    {
        // NOLINTNEXTLINE(modernize-loop-convert): add() may move them
        for (std::size_t i = 0; i < outputs_.size(); ++i)
            if (!outputs_[i].read || one_in(6))
                connect(outputs_[i], add({.role = Role::sink, .inputs = {{1}}}), 0);
        recipe_.settles = settles;
        if (recipe_.settles && !one_in(4))
            add_padding();
        if (recipe_.settles && !one_in(4))
            add_descriptions();
        return recipe_;
    }

    struct Output {
        std::size_t node, port;
        bool read = false;
    };

    struct Strand {
        std::size_t output, items; // for every 12 that enter
    };

    std::size_t between(std::size_t least, std::size_t most)
    {
        return least + random_() % (most - least + 1);
    }
    bool one_in(std::size_t chances) { return between(1, chances) == 1; }

    std::size_t add(NodeRecipe node)
    {
        recipe_.nodes.push_back(std::move(node));
        return recipe_.nodes.size() - 1;
    }

    // Reads from outputs that exist already, which may fan out, and offers its own.
    std::size_t add_connected(const NodeRecipe &node, std::size_t inputs_from_outside)
    {
        const std::size_t index = add(node);
        for (std::size_t input = 0; input < inputs_from_outside; ++input)
            connect(one_in(3) || input > 0 ? outputs_[between(0, outputs_.size() - 1)] : outputs_.back(),
                    index, input);
        for (std::size_t port = 0; port < node.outputs.size(); ++port)
            outputs_.push_back({index, port});
        return index;
    }

    std::uint64_t capacity() { return roomy_ || one_in(5) ? between(0, 1) * between(8, 100) : between(1, 6); }

    Items some_items(std::size_t count)
    {
        Items items(count);
        for (std::int64_t &item : items)
            item = static_cast<std::int64_t>(between(0, 7));
        return items;
    }

    void connect(Output &from, std::size_t to, std::size_t input)
    {
        from.read = true;
        recipe_.edges.push_back({from.node,
                                 from.port,
                                 to,
                                 input,
                                 {capacity(), false, some_items(one_in(8) ? between(1, 4) : 0)}});
    }

    void add_source()
    {
        const bool bursts = one_in(3);
        const std::size_t firings = one_in(10) ? between(0, 2) : between(10, 120);
        add_connected({.role = bursts ? Role::burst : Role::block,
                       .parallel = !bursts && one_in(2),
                       .outputs = {between(1, 3)},
                       .firings = firings},
                      0);
    }

    // Often several in a row, so that they can fuse.
    void add_blocks()
    {
        for (std::size_t count = between(1, 3); count > 0; --count) {
            NodeRecipe node{.parallel = !one_in(3)};
            for (std::size_t inputs = one_in(4) ? 2 : 1; inputs > 0; --inputs) {
                const std::size_t pop = between(1, 3);
                node.inputs.push_back({pop, pop + (one_in(4) ? between(1, 5) : 0)});
            }
            for (std::size_t outputs = one_in(6) ? 2 : 1; outputs > 0; --outputs)
                node.outputs.push_back(between(1, node.inputs[0].pop + (one_in(4) ? 1 : 0)));
            if (one_in(7))
                node.firings = between(0, 80);
            node.ends_itself = node.firings && !node.parallel && one_in(2);
            add_connected(node, node.inputs.size());
        }
    }

    void add_chain()
    {
        for (std::size_t count = between(2, 6); count > 0; --count) {
            const std::size_t rate = between(1, 2);
            Output &from = outputs_[outputs_.size() - 1];
            from.read = true;
            recipe_.edges.push_back({from.node, from.port, recipe_.nodes.size(), 0});
            add_connected(
                {.parallel = !one_in(6), .inputs = {{rate}}, .outputs = {one_in(3) ? between(1, 3) : rate}},
                0);
        }
    }

    // Parallel blocks that fan out, peek and join at rates that agree, so that they can form a region.
    void add_mesh(bool peeks_often = true)
    {
        if (peeks_often && one_in(2))
            add_connected({.outputs = {between(1, 3)}, .firings = between(100, one_in(8) ? 4000 : 400)}, 0);
        std::vector<Strand> strands{{outputs_.size() - 1, 12}};
        for (std::size_t count = between(2, 7); count > 0; --count) {
            std::vector<Strand> read{one_in(2) ? strands.back() : strands[between(0, strands.size() - 1)]};
            std::size_t common = read[0].items;
            while (read.size() < 3 && one_in(3))
                common = std::gcd(common, read.emplace_back(strands[between(0, strands.size() - 1)]).items);
            const std::size_t firings = common / std::gcd(common, between(1, 3));

            NodeRecipe node{.parallel = true};
            for (const Strand &strand : read) {
                const std::size_t pop = strand.items / firings;
                node.inputs.push_back({pop, pop + (one_in(peeks_often ? 2 : 10) ? between(1, 5) : 0)});
            }
            for (std::size_t outputs = one_in(5) ? 2 : 1; outputs > 0; --outputs) {
                strands.push_back(
                    {outputs_.size() + node.outputs.size(), firings * between(1, firings < 12 ? 3 : 1)});
                node.outputs.push_back(strands.back().items / firings);
            }
            if (one_in(16))
                node.firings = between(0, 200);
            const std::size_t index = add_connected(node, 0);
            for (std::size_t input = 0; input < read.size(); ++input) {
                Output &from = outputs_[read[input].output];
                from.read = true;
                recipe_.edges.push_back(
                    {from.node, from.port, index, input, {one_in(8) ? between(20, 300) : 0}});
            }
        }
    }

    void add_steered()
    {
        const NodeRecipe node{.role = Role::steered,
                              .parallel = !one_in(4),
                              .inputs = std::vector<Rate>(between(1, 2)),
                              .outputs = std::vector<std::size_t>(between(1, 2)),
                              .drawn_ticket = one_in(2)};
        add_connected(node, node.inputs.size());
    }

    void add_chunks()
    {
        add_connected({.role = Role::chunks, .inputs = {{1}}, .outputs = {1}, .size = between(1, 12)}, 1);
    }

    // Each result comes back, after a delay, to be mixed with the next item.
    void add_accumulating_loop()
    {
        const std::size_t first =
            add_connected({.parallel = one_in(2), .inputs = {{1}, {1}}, .outputs = {1}}, 1);
        std::size_t last = first;
        for (std::size_t more = between(0, 2); more > 0; --more) {
            const std::size_t next = add({.parallel = one_in(2), .inputs = {{1}}, .outputs = {1}});
            recipe_.edges.push_back({std::exchange(last, next), 0, next, 0, {capacity()}});
        }
        recipe_.edges.push_back({last, 0, first, 1, {capacity(), true, some_items(between(1, 5))}});
    }

    // A row of kernels at several rates, with peeks, delays and inputs from further back. One feedback queue
    // closes it, and more may lie inside. A dynamic kernel may stand in it too.
    void add_cycle()
    {
        const std::size_t first = recipe_.nodes.size(), first_edge = recipe_.edges.size() + 1;
        const std::size_t last = first + between(0, 4), laps = one_in(2) ? 1 : between(2, 6);
        const auto divisor_of = [this](std::size_t number) { return std::gcd(number, between(1, 6)); };
        std::vector<std::size_t> firings;
        for (std::size_t node = first; node <= last; ++node) {
            const std::size_t arriving =
                node == first ? laps : firings.back() * recipe_.nodes.back().outputs[0];
            const bool is_delay = node != first && node != last && one_in(4);
            firings.push_back(is_delay ? arriving : divisor_of(arriving));
            const std::size_t pop = arriving / firings.back();
            NodeRecipe recipe{.parallel = one_in(2),
                              .inputs = {{pop, pop + (one_in(4) ? between(1, one_in(3) ? 12 : 3) : 0)}},
                              .outputs = {node == first ? pop : laps / firings.back() * between(1, 2)}};
            recipe.outputs[0] = std::max<std::size_t>(recipe.outputs[0], 1);
            if (one_in(12))
                recipe.firings = between(0, 400);
            recipe.ends_itself = recipe.firings && !recipe.parallel && !one_in(3);
            if (is_delay)
                recipe = {.role = Role::delay, .inputs = {{1}}, .outputs = {1}, .size = between(0, 3)};
            recipe.is_plain_delay = is_delay && !one_in(3);
            add_connected(recipe, node == first ? 1 : 0);
            if (node != first)
                recipe_.edges.push_back({node - 1, 0, node, 0, {capacity()}});
        }
        const auto link = [&](std::size_t from, std::size_t to) {
            const std::size_t items = firings[from - first] * recipe_.nodes[from].outputs[0];
            NodeRecipe &reader = recipe_.nodes[to];
            if (reader.role != Role::block || reader.inputs.size() == most_ports ||
                items % firings[to - first] != 0)
                return false;
            const std::size_t pop = items / firings[to - first];
            recipe_.edges.push_back({from, 0, to, reader.inputs.size(), {capacity(), from >= to}});
            reader.inputs.push_back({pop, pop + (one_in(4) ? between(1, 3) : 0)});
            return true;
        };
        if (!link(last, first)) {
            recipe_.nodes[last].outputs[0] *= firings[0];
            link(last, first);
        }
        for (std::size_t more = between(0, 2); more > 0; --more)
            link(between(first, last), between(first, last));
        supply_initial_items(first, std::span(recipe_.edges).subspan(first_edge));
    }

    // Fires the cycle on paper, and adds an initial item wherever it stalls. So most cycles have none to
    // spare.
    void supply_initial_items(std::size_t first, std::span<EdgeRecipe> edges)
    {
        std::vector<std::size_t> fired(recipe_.nodes.size());
        const auto is_lacking = [&](const EdgeRecipe &edge) {
            const NodeRecipe &writer = recipe_.nodes[edge.from];
            const Rate rate = recipe_.nodes[edge.to].inputs[edge.input];
            return edge.options.initial.size() + (writer.role == Role::delay ? writer.size : 0) +
                       fired[edge.from] * writer.outputs[0] <
                   fired[edge.to] * rate.pop + rate.peek;
        };
        // A kernel that must fire is followed upstream to what it lacks, until the path meets itself.
        for (std::size_t round = 0; round < 200 * (fired.size() - first); ++round) {
            std::vector<EdgeRecipe *> path;
            for (std::size_t node = first + round % (fired.size() - first);;) {
                const auto edge = std::ranges::find_if(
                    edges, [&](const EdgeRecipe &each) { return each.to == node && is_lacking(each); });
                if (edge == edges.end()) {
                    ++fired[node];
                } else if (const auto met = std::ranges::find(path, &*edge); met != path.end()) {
                    const auto is_feedback = [](const EdgeRecipe *each) { return each->options.feedback; };
                    (*std::find_if(met, path.end(), is_feedback))
                        ->options.initial.push_back(some_items(1)[0]);
                } else {
                    node = path.emplace_back(&*edge)->from;
                    continue;
                }
                if (path.empty())
                    break;
                path.clear();
                node = first + round % (fired.size() - first);
            }
        }
        for (EdgeRecipe &edge : edges)
            if (edge.options.feedback && one_in(5))
                edge.options.initial.resize(edge.options.initial.size() + between(1, 20), 1);
    }

    void add_drying_loop()
    {
        const NodeRecipe node{
            .role = Role::countdown, .parallel = !one_in(3), .inputs = {{1}}, .outputs = {1, 1}};
        const std::size_t first = add_connected(node, 0);
        outputs_.pop_back();
        std::size_t last = first;
        if (one_in(2)) {
            last = add_connected(node, 0);
            outputs_.pop_back();
            recipe_.edges.push_back({first, 1, last, 0, {capacity()}});
        }
        recipe_.edges.push_back({last, 1, first, 0, {capacity(), true, some_items(between(1, 4))}});
    }

    // Zeros behind a loop that has run dry would go round it in the interpreter.
    void add_padding()
    {
        for (EdgeRecipe &edge : recipe_.edges) {
            edge.pad_before = one_in(3) ? between(1, one_in(4) ? 40 : 5) : 0;
            edge.pad_after = one_in(3) && recipe_.nodes[edge.to].role != Role::countdown ? between(1, 8) : 0;
        }
    }

    // None of these kernels is in a cycle.
    void add_descriptions()
    {
        for (NodeRecipe &node : recipe_.nodes)
            if (node.role == Role::chunks || (node.inputs.empty() && !node.parallel))
                node.describes = static_cast<Describes>(between(0, 3));
    }

    std::mt19937_64 random_;
    bool roomy_; // few small queues, so that batches and spans get long
    Recipe recipe_;
    std::vector<Output> outputs_;
};

} // namespace

Recipe random_recipe(std::uint64_t seed)
{
    return Cook(seed).cook();
}

Recipe fusable_recipe(std::uint64_t seed)
{
    Recipe recipe = Cook(seed).cook_fusable();
    recipe.loops = seed;
    return recipe;
}

std::string describe(const Recipe &recipe)
{
    using runtime::concat;
    constexpr std::array roles{"block", "burst", "steered", "chunks", "countdown", "delay", "sink"};
    std::string text;
    for (const NodeRecipe &node : recipe.nodes) {
        text += concat("k", &node - recipe.nodes.data(), node.parallel ? " parallel " : " ",
                       roles.at(static_cast<std::size_t>(node.role)));
        for (const Rate &rate : node.inputs)
            text += concat(", pop ", rate.pop, " of ", rate.peek);
        for (const std::size_t push : node.outputs)
            text += concat(", push ", push);
        text += concat(", describes ", static_cast<int>(node.describes));
        text += node.firings ? concat(", ", *node.firings, " firings\n") : "\n";
    }
    for (const EdgeRecipe &edge : recipe.edges)
        text +=
            concat("k", edge.from, ".out", edge.output, " -> k", edge.to, ".in", edge.input, ", capacity ",
                   edge.options.capacity, ", ", edge.options.initial.size(), " initial, padding ",
                   edge.pad_before, " and ", edge.pad_after, edge.options.feedback ? ", feedback\n" : "\n");
    return text;
}

} // namespace danbi::test
