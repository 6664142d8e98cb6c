// What a recipe means, in the plainest terms: queues are vectors that only grow, and a firing either happens
// whole or not at all.
#include "tests/stress/recipe.h"

#include <algorithm>
#include <map>

namespace danbi::test {

namespace {

struct Channel {
    std::size_t unread() const { return items.size() - read; }

    const std::int64_t *take(std::size_t count) { return items.data() + std::exchange(read, read + count); }

    void put(std::int64_t item)
    {
        if (pushed++ == 0)
            items.resize(recipe->pad_before);
        items.push_back(item);
    }

    void close()
    {
        if (!std::exchange(closed, true) && pushed > 0)
            items.resize(items.size() + recipe->pad_after);
    }

    const EdgeRecipe *recipe = nullptr;
    Items items;
    std::size_t pushed = 0, read = 0;
    bool closed = false;
};

class Node {
public:
    explicit Node(const NodeRecipe &recipe)
        : inputs(recipe.inputs.size()), outputs(recipe.outputs.size()), recipe_(recipe)
    {}

    // False if it must wait.
    bool step()
    {
        if (ended)
            return false;
        if (firings_ == recipe_.firings)
            return end();
        make_changes();
        switch (recipe_.role) {
        case Role::block:
            return fire_block();
        case Role::burst:
            emit(0, static_cast<std::int64_t>(firings_) ^ salt(),
                 Steering(static_cast<std::int64_t>(firings_)).pushes(0));
            return ++firings_ > 0;
        case Role::steered:
            return fire_steered();
        case Role::chunks:
            return fire_chunks();
        case Role::delay:
            return fire_delay();
        default:
            return has(0, 1) ? fire_one(*inputs[0]->take(1)) : starve(0);
        }
    }

    std::vector<Channel *> inputs;
    std::vector<std::vector<Channel *>> outputs;
    std::multimap<std::uint64_t, std::int64_t> gains; // by position
    Items collected;
    bool ended = false;

private:
    bool has(std::size_t input, std::size_t count) const { return inputs[input]->unread() >= count; }
    bool starve(std::size_t input) { return inputs[input]->closed && end(); }

    std::int64_t salt() const { return salt_.with(gain_); }

    void make_changes()
    {
        const std::uint64_t position =
            inputs.empty() ? outputs[0][0]->pushed - outputs[0][0]->recipe->options.initial.size()
                           : inputs[0]->read;
        for (; !gains.empty() && gains.begin()->first <= position; gains.erase(gains.begin()))
            salt_.change(std::exchange(gain_, gains.begin()->second),
                         recipe_.role == Role::block ? firings_ : 0);
    }

    bool end()
    {
        for (const auto &readers : outputs)
            for (Channel *channel : readers)
                channel->close();
        return ended = true;
    }

    void put(std::size_t output, std::int64_t item)
    {
        for (Channel *channel : outputs[output])
            channel->put(item);
    }

    void emit(std::size_t output, std::int64_t result, std::size_t count)
    {
        for (std::size_t i = 0; i < count; ++i)
            put(output, mix(result, static_cast<std::int64_t>(10 * output + i)));
    }

    std::int64_t remember(std::int64_t result)
    {
        return salt() ^ (recipe_.parallel ? result : state_ = mix(state_, result));
    }

    bool fire_block()
    {
        bool waits = false;
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            if (!has(i, recipe_.inputs[i].peek) && starve(i))
                return true;
            waits = waits || !has(i, recipe_.inputs[i].peek);
        }
        if (waits)
            return false;
        auto result = static_cast<std::int64_t>(firings_++);
        for (std::size_t i = 0; i < inputs.size(); ++i)
            result = mix_all(result, inputs[i]->take(recipe_.inputs[i].pop), recipe_.inputs[i].peek);
        result = remember(result);
        for (std::size_t output = 0; output < outputs.size(); ++output)
            emit(output, result, recipe_.outputs[output]);
        return true;
    }

    bool fire_steered()
    {
        if (!has(0, 1))
            return starve(0);
        const Steering steering(*inputs[0]->take(0));
        if (inputs.size() > 1 && !has(1, steering.peek()))
            return starve(1);
        std::int64_t result = *inputs[0]->take(1);
        if (inputs.size() > 1)
            result = mix_all(result, inputs[1]->take(steering.pop()), steering.peek());
        result = remember(result);
        for (std::size_t output = 0; output < outputs.size(); ++output)
            emit(output, result, steering.pushes(output));
        return true;
    }

    bool fire_chunks()
    {
        const std::size_t count = std::min(inputs[0]->unread(), recipe_.size);
        if (count < recipe_.size && !inputs[0]->closed)
            return false;
        put(0, count == 0 ? -1 : mix_all(salt(), inputs[0]->take(count), count));
        return count > 0 || end();
    }

    bool fire_delay()
    {
        if (firings_ >= recipe_.size && !has(0, 1))
            return starve(0);
        put(0, firings_++ < recipe_.size ? 0 : *inputs[0]->take(1) ^ salt());
        return true;
    }

    bool fire_one(std::int64_t item)
    {
        if (recipe_.role == Role::sink) {
            collected.push_back(item);
            return true;
        }
        put(0, item ^ salt());
        for (std::size_t i = 0; i < rounds_after(item); ++i)
            put(1, item - 1);
        return true;
    }

    const NodeRecipe &recipe_;
    std::uint64_t firings_ = 0;
    std::int64_t state_ = 0, gain_ = 0;
    Salt salt_;
};

} // namespace

Streams interpret(const Recipe &recipe, const std::vector<GainChange> &changes)
{
    std::vector<Node> nodes(recipe.nodes.begin(), recipe.nodes.end());
    for (const auto &[node, position, gain] : changes)
        nodes[node].gains.emplace(position, gain);
    std::vector<Channel> channels(recipe.edges.size());
    for (std::size_t i = 0; i < channels.size(); ++i) {
        const EdgeRecipe &edge = recipe.edges[i];
        channels[i].recipe = &edge;
        for (const std::int64_t item : edge.options.initial)
            channels[i].put(item);
        nodes[edge.from].outputs[edge.output].push_back(&channels[i]);
        nodes[edge.to].inputs[edge.input] = &channels[i];
    }

    while (!std::ranges::all_of(nodes, &Node::ended)) {
        bool moved = false;
        for (Node &node : nodes)
            while (node.step())
                moved = true;
        // Nothing can move, so the loops with no entry have run dry.
        for (std::size_t i = 0; i < channels.size() && !moved; ++i)
            if (recipe.edges[i].options.feedback && recipe.nodes[recipe.edges[i].to].role == Role::countdown)
                channels[i].closed = true;
    }

    Streams streams;
    for (const Node &node : nodes)
        streams.sinks.push_back(node.collected);
    for (const Channel &channel : channels)
        streams.pushed.push_back(channel.pushed);
    return streams;
}

} // namespace danbi::test
