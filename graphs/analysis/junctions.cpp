// A bypassed kernel is a junction: the queue into it and each queue out of it become one queue of the plan.
#include "graphs/analysis/left_out.h"

#include <fmt/core.h>

namespace danbi::graphs {

struct HeldQueue {
    const Scope *scope = nullptr;
    const Queue *queue = nullptr; // null on the way from or to one of the checked graph's own ports
    std::string type;
    Bound capacity;
    Route from, to;
};

namespace {

using Way = std::vector<const HeldQueue *>; // from the reader back to the writer

// The queue nearer to the reader has the earlier items.
Value joined_initial(const Scope &top, const Way &way)
{
    Value joined;
    for (const HeldQueue *held : way) {
        if (!held->queue || held->queue->initial.items().empty())
            continue;
        if (joined.is_none()) {
            joined = held->queue->initial;
            continue;
        }
        std::vector<Value> items = joined.items();
        std::ranges::copy(held->queue->initial.items(), std::back_inserter(items));
        top.count_pins(items.size());
        joined = Value::array(std::move(items));
    }
    return joined;
}

// The capacities that are set add up.
Bound joined_capacity(const Way &way)
{
    Bound sum;
    for (const HeldQueue *held : way) {
        const Bound &each = held->capacity;
        if (each.type().empty())
            continue;
        if (sum.type().empty()) {
            sum = each;
        } else {
            std::int64_t total = 0;
            const bool is_known = known_count(sum) && known_count(each) &&
                                  !__builtin_add_overflow(sum.value.integer(), each.value.integer(), &total);
            Expression added{.kind = Expression::Kind::add, .type = "i64"};
            added.operands = {std::move(sum.expression), each.expression};
            sum = {std::move(added), is_known ? Value(total) : Value()};
        }
    }
    return sum;
}

class Junctions {
public:
    Junctions(const Scope &top, Card &edge)
        : top_(top), run_(top.run), edge_(edge), feeders_(top.run.junctions)
    {}

    void join()
    {
        hold_own_inputs();
        for (const auto &held : run_.held_queues)
            if (held->to.is_junction)
                feeders_[held->to.kernel] = held.get();
        for (const auto &held : run_.held_queues)
            if (!held->to.is_junction)
                join_way(way_to(*held));
        for (Pin &pin : edge_.outputs)
            if (!pin.routes.empty() && pin.routes.front().is_junction)
                lead_out(pin);
    }

private:
    // The `from` of such a queue is the number and the name of the input.
    void hold_own_inputs()
    {
        for (std::size_t i = 0; i < edge_.inputs.size(); ++i) {
            const Route input{.kernel = i, .port = edge_.interface.inputs[i].name, .is_own_input = true};
            for (const Route &route : edge_.inputs[i].routes)
                if (route.is_junction)
                    run_.held_queues.push_back(
                        std::make_shared<HeldQueue>(HeldQueue{.from = input, .to = route}));
            std::erase_if(edge_.inputs[i].routes, [](const Route &route) { return route.is_junction; });
        }
    }

    // Empty if nothing writes to it, which has then been reported.
    Way way_to(const HeldQueue &last) const
    {
        Way way{&last};
        while (way.back()->from.is_junction) {
            const HeldQueue *feeder = feeders_[way.back()->from.kernel];
            if (!feeder)
                return {};
            if (way.size() > feeders_.size()) {
                feeder->scope->error({feeder->queue}, "every kernel of this cycle is bypassed, so nothing "
                                                      "feeds the kernels that read from it");
                return {};
            }
            top_.count_pins(1);
            way.push_back(feeder);
        }
        return way;
    }

    // A queue of a library's own port has no initial items.
    void refuse_initial_items(const Way &way) const
    {
        for (const HeldQueue *held : way)
            if (held->queue && !held->queue->initial.items().empty())
                held->scope->error({held->queue, nullptr, "initial"},
                                   fmt::format("the queue to '{}' has initial items, but a bypass joins it "
                                               "to one of the graph's own ports, which can have none",
                                               held->queue->to.text()));
    }

    void join_way(const Way &way)
    {
        if (way.empty())
            return;
        const HeldQueue &last = *way.front();
        Route writer = way.back()->from, reader = last.to;
        for (const HeldQueue *held : std::span(way).subspan(1))
            reader.claims.insert(reader.claims.begin(), held->to.claims.begin(), held->to.claims.end());
        if (writer.is_own_input) {
            refuse_initial_items(way);
            edge_.inputs[writer.kernel].routes.push_back(std::move(reader));
            return;
        }
        Queue &joined = run_.joined_queues.emplace_back(*last.queue);
        joined.initial = joined_initial(top_, way);
        for (auto held = way.rbegin(); *held != &last; ++held) {
            joined.feedback |= (*held)->queue->feedback;
            writer.legs.push_back({(*held)->scope->path, (*held)->queue->from, (*held)->queue->to});
            std::ranges::copy((*held)->to.legs, std::back_inserter(writer.legs));
            std::ranges::copy(held[1]->from.legs, std::back_inserter(writer.legs));
        }
        const Bound capacity = joined_capacity(way);
        joined.capacity = capacity.type().empty() ? Value() : Value(capacity.value.integer());
        plan_queue(*last.scope, joined, last.type, capacity, writer, reader);
        if (std::ranges::any_of(way, [](const HeldQueue *held) { return held->capacity.type().empty(); }))
            run_.open_capacities.emplace_back(run_.edges.size() - 1, run_.plan.queues.size() - 1);
        for (const HeldQueue *held : way)
            if (!held->scope->card)
                run_.edges.back().joined.push_back(held->queue->id);
    }

    void lead_out(Pin &pin) const
    {
        const HeldQueue last{.from = pin.routes.front()};
        const Way way = way_to(last);
        refuse_initial_items(way);
        pin.routes.clear();
        if (!way.empty())
            pin.routes.push_back(way.back()->from);
    }

    const Scope &top_;
    Unfolding &run_;
    Card &edge_;
    std::vector<const HeldQueue *> feeders_; // the one queue into each junction
};

} // namespace

void hold_queue(const Scope &scope, const Queue &queue, const std::string &type, const Bound &capacity,
                const Route &from, const Route &to)
{
    scope.run.held_queues.push_back(
        std::make_shared<HeldQueue>(HeldQueue{&scope, &queue, type, capacity, from, to}));
}

void join_held_queues(const Scope &top, Card &edge)
{
    Junctions(top, edge).join();
}

void drop_small_joined_capacities(Unfolding &run)
{
    for (const auto &[index, planned] : run.open_capacities) {
        Edge &edge = run.edges[index];
        const std::int64_t least = std::max({edge.push.value_or(1), edge.peek.value_or(1),
                                             std::int64_t{std::ssize(edge.queue->initial.items())}});
        if (edge.capacity.value_or(least) < least) {
            edge.capacity.reset();
            run.plan.queues[planned].capacity.reset();
        }
    }
}

} // namespace danbi::graphs
