#include "graphs/analysis/loops.h"

#include "graphs/analysis/digraph.h"
#include "graphs/analysis/loop_schedule.h"
#include "graphs/model/item_layout.h"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace danbi::graphs {

namespace {

// Calls cost little beside firings that move more than this, so those need no loop.
constexpr std::size_t most_lap_bytes = 1024;

class LoopFinder {
public:
    LoopFinder(const Plan &plan, const std::function<bool(std::size_t)> &can_inline)
        : plan_(plan), can_inline_(can_inline), nodes_(plan.kernels.size())
    {
        for (const PlanParam &param : plan.params)
            defaults_[param.name] = &param.value;
        connect();
    }

    Loops find()
    {
        std::vector<Digraph::Arc> arcs;
        arcs.reserve(wires_.size());
        for (const Wire &wire : wires_)
            arcs.push_back({wire.writer, wire.reader});
        const Digraph graph(nodes_.size(), std::move(arcs));
        const std::vector<std::size_t> components = graph.components();
        found_.in_cycle.resize(nodes_.size());
        for (const Wire &wire : wires_)
            if (components[wire.writer] == components[wire.reader])
                found_.in_cycle[wire.writer] = true;
        std::map<std::size_t, Group> cycles;
        for (std::size_t kernel = 0; kernel < nodes_.size(); ++kernel)
            if (found_.in_cycle[kernel])
                cycles[components[kernel]].push_back(kernel);
        for (const auto &[component, kernels] : cycles)
            add_cycle(kernels);
        for (const std::size_t kernel : graph.forward_order())
            if (is_free_stage(kernel) && !add_stages(grown(siblings_of(kernel))))
                add_stages(grown({kernel}));
        return std::move(found_);
    }

private:
    using Group = std::vector<std::size_t>;

    struct Wire {
        std::size_t writer, output, reader, input;
        const PlanQueue *queue;
    };

    // A port of the graph itself has no wire, so a kernel that one touches is `at_edge`.
    struct Node {
        std::vector<std::size_t> inputs, outputs; // These are indices into wires_.
        bool is_at_edge = false, is_taken = false;
    };

    const PlanFunction &function_of(std::size_t kernel) const
    {
        return plan_.functions[plan_.kernels[kernel].function];
    }

    void connect()
    {
        std::unordered_map<std::string_view, std::size_t> named;
        for (std::size_t i = 0; i < plan_.kernels.size(); ++i)
            named[plan_.kernels[i].name] = i;
        const auto place_of = [](const std::vector<PlanField> &ports, const std::string &name) {
            return static_cast<std::size_t>(std::ranges::find(ports, name, &PlanField::name) - ports.begin());
        };
        for (const PlanQueue &queue : plan_.queues) {
            const std::size_t writer = named.at(queue.from.kernel), reader = named.at(queue.to.kernel);
            nodes_[writer].outputs.push_back(wires_.size());
            nodes_[reader].inputs.push_back(wires_.size());
            wires_.push_back({writer, place_of(function_of(writer).outputs, queue.from.port), reader,
                              place_of(function_of(reader).inputs, queue.to.port), &queue});
        }
        for (const PlanPort &port : plan_.outputs)
            if (const auto writer = named.find(port.ends.at(0).kernel); writer != named.end())
                nodes_[writer->second].is_at_edge = true;
    }

    // What only a stream's description can tell, such as its channels, is taken to be 1.
    std::int64_t assumed(const std::optional<Expression> &count) const
    {
        if (!count)
            return 0;
        const LeafValue leaf = [this](const Expression &named, std::string &) {
            const auto found = defaults_.find(named.name);
            if (found != defaults_.end() && named.kind == Expression::Kind::count)
                return Value(found->second->items().size());
            if (found != defaults_.end() && named.kind == Expression::Kind::param)
                return *found->second;
            return named.type == "f64" ? Value(1.0) : Value(1);
        };
        std::string fault;
        const Value value = evaluate(*count, leaf, fault);
        return value.is_integer() ? std::clamp<std::int64_t>(value.integer(), 0, INT32_MAX) : 0;
    }

    // Gives nothing unless all rates are small.
    std::optional<LoopMember> member_for(std::size_t index) const
    {
        const PlanKernel &kernel = plan_.kernels[index];
        if (only_copies(function_of(index)))
            return LoopMember{kernel.function, {{}}, {1}};
        if (function_of(index).form != Form::block || kernel.blocking || kernel.stack != 0)
            return std::nullopt;
        LoopMember member{kernel.function};
        bool are_small = true;
        const auto rate = [&](const std::optional<Expression> &count) {
            const auto items = static_cast<std::size_t>(assumed(count));
            are_small = are_small && items >= 1 && items <= most_lap_bytes;
            return items;
        };
        for (const PlanRates &port : kernel.inputs) {
            const std::size_t pop = rate(port.pop);
            member.inputs.push_back({pop, pop});
        }
        for (const PlanRates &port : kernel.outputs)
            member.pushes.push_back(rate(port.push));
        return are_small ? std::optional(member) : std::nullopt;
    }

    // Gives the balanced members and their links, and lists each link's wire.
    std::optional<LoopShape> shape_of(const Group &kernels, std::vector<const Wire *> &linked) const
    {
        LoopShape shape;
        for (const std::size_t kernel : kernels) {
            std::optional<LoopMember> member = member_for(kernel);
            if (!member)
                return std::nullopt;
            for (const std::size_t index : nodes_[kernel].inputs) {
                const Wire &wire = wires_[index];
                const auto writer = std::ranges::find(kernels, wire.writer);
                if (writer == kernels.end())
                    continue;
                LoopMember::Input &input = member->inputs[wire.input];
                input.peek = std::max<std::size_t>(input.pop, assumed(port_at(wire).peek));
                shape.links.push_back({static_cast<std::size_t>(writer - kernels.begin()), wire.output,
                                       shape.members.size(), wire.input});
                linked.push_back(&wire);
            }
            shape.members.push_back(std::move(*member));
        }
        return balance_rates(shape) ? std::optional(std::move(shape)) : std::nullopt;
    }

    const PlanRates &port_at(const Wire &wire) const { return plan_.kernels[wire.reader].inputs[wire.input]; }

    // Gives the fewest and the most bytes that a lap moves on one output.
    std::pair<std::size_t, std::size_t> lap_bytes(const LoopShape &shape) const
    {
        std::pair<std::size_t, std::size_t> bytes(SIZE_MAX, 0);
        for (const LoopMember &member : shape.members) {
            for (std::size_t i = 0; i < member.pushes.size(); ++i) {
                const std::string &type = plan_.functions[member.function].outputs[i].type;
                const std::size_t size =
                    std::min(item_size(type, plan_.records).value_or(1), 2 * most_lap_bytes);
                bytes.first = std::min(bytes.first, member.firings * member.pushes[i] * size);
                bytes.second = std::max(bytes.second, member.firings * member.pushes[i] * size);
            }
        }
        return bytes;
    }

    // ---- Cycles ----

    bool may_start_with_items(const Wire &wire) const
    {
        return !wire.queue->initial.items().empty() || only_copies(function_of(wire.writer)) ||
               port_at(wire).pad_before;
    }

    std::int64_t starting_items(const Wire &wire) const
    {
        std::int64_t items = std::ssize(wire.queue->initial.items()) + assumed(port_at(wire).pad_before);
        if (const PlanFunction &writer = function_of(wire.writer); only_copies(writer)) {
            const auto count = std::ranges::find(writer.params, "count", &PlanField::name);
            items += assumed(plan_.kernels[wire.writer].params.at(count - writer.params.begin()));
        }
        return items;
    }

    // A lap follows the queues that start empty, so that their items can stay in registers.
    Group in_order_of_lap(const Group &kernels) const
    {
        std::vector<Digraph::Arc> arcs;
        for (std::size_t reader = 0; reader < kernels.size(); ++reader)
            for (const std::size_t wire : nodes_[kernels[reader]].inputs)
                if (const auto writer = std::ranges::find(kernels, wires_[wire].writer);
                    writer != kernels.end() && !may_start_with_items(wires_[wire]))
                    arcs.push_back({static_cast<std::size_t>(writer - kernels.begin()), reader});
        Group ordered = Digraph(kernels.size(), std::move(arcs)).forward_order();
        for (std::size_t &kernel : ordered)
            kernel = kernels[kernel];
        return ordered;
    }

    void add_cycle(const Group &members)
    {
        constexpr std::size_t most_members = 32;
        if (members.size() > most_members)
            return;
        const Group kernels = in_order_of_lap(members);
        std::vector<const Wire *> linked;
        std::optional<LoopShape> shape = shape_of(kernels, linked);
        if (!shape || lap_bytes(*shape).second > most_lap_bytes)
            return;
        shape->is_cycle = true;
        std::vector<std::int64_t> items;
        for (std::size_t i = 0; i < linked.size(); ++i) {
            items.push_back(starting_items(*linked[i]));
            shape->links[i].is_exact = !may_start_with_items(*linked[i]);
        }
        const auto is_at_hand = [this](const LoopMember &member) {
            return only_copies(plan_.functions[member.function]) || can_inline_(member.function);
        };
        if (schedule_cycle(*shape, std::move(items)) && std::ranges::all_of(shape->members, is_at_hand))
            found_.loops.push_back({std::move(*shape), kernels});
    }

    // ---- Chains and fan-outs ----

    static bool reads_parameter(const Expression &expression)
    {
        return expression.kind == Expression::Kind::param || expression.kind == Expression::Kind::count ||
               std::ranges::any_of(expression.operands, reads_parameter);
    }

    // A chain gains too little to be compiled again for each value of a rate.
    bool is_free_stage(std::size_t index) const
    {
        const PlanKernel &kernel = plan_.kernels[index];
        const auto is_fixed = [](const PlanRates &port) {
            return !reads_parameter(port.pop ? *port.pop : *port.push);
        };
        return !nodes_[index].is_taken && !found_.in_cycle[index] && kernel.parallel &&
               function_of(index).form == Form::block && !kernel.inputs.empty() && !kernel.outputs.empty() &&
               std::ranges::all_of(kernel.inputs, is_fixed) &&
               std::ranges::all_of(kernel.outputs, is_fixed) && member_for(index) &&
               can_inline_(kernel.function);
    }

    bool is_plain(const Wire &wire) const
    {
        const PlanRates &port = port_at(wire);
        return !may_start_with_items(wire) && !wire.queue->feedback && !port.pad_after &&
               assumed(port.peek) == assumed(port.pop);
    }

    bool reads_only(std::size_t kernel, const auto &is_source) const
    {
        const auto is_fed = [&](std::size_t wire) {
            return is_source(wires_[wire]) && is_plain(wires_[wire]);
        };
        return nodes_[kernel].inputs.size() == plan_.kernels[kernel].inputs.size() &&
               std::ranges::all_of(nodes_[kernel].inputs, is_fed);
    }

    // A fan-out starts at all the stages that read one output and nothing else.
    Group siblings_of(std::size_t kernel) const
    {
        Group siblings;
        if (nodes_[kernel].inputs.empty())
            return siblings;
        const Wire &entry = wires_[nodes_[kernel].inputs[0]];
        const auto is_entry = [&](const Wire &wire) {
            return wire.writer == entry.writer && wire.output == entry.output;
        };
        const std::vector<std::size_t> &outputs = nodes_[entry.writer].outputs;
        for (std::size_t i = 0; outputs.size() <= most_stages && i < outputs.size(); ++i)
            if (const std::size_t reader = wires_[outputs[i]].reader;
                !has(siblings, reader) && reads_only(reader, is_entry) && is_free_stage(reader))
                siblings.push_back(reader);
        return has(siblings, kernel) ? siblings : Group();
    }

    static bool has(const Group &group, std::size_t kernel) { return std::ranges::count(group, kernel) > 0; }

    // Adds the stages that the group feeds. Its items never enter a queue, so all readers of an output must
    // join, or none. Only a chain can follow a kernel that has inputs from several outputs, as at run time.
    Group grown(Group group) const
    {
        if (group.empty())
            return group;
        const std::vector<std::size_t> &entries = nodes_[group[0]].inputs;
        const auto is_entry = [&](const Wire &wire) {
            return !entries.empty() && wire.writer == wires_[entries[0]].writer &&
                   wire.output == wires_[entries[0]].output;
        };
        const bool may_fan_out = reads_only(group[0], is_entry);
        const std::size_t heads = group.size();
        const auto is_fed = [&](const Wire &wire) {
            return (has(group, wire.writer) && !nodes_[wire.writer].is_at_edge) ||
                   (may_fan_out && is_entry(wire));
        };
        for (std::size_t i = 0; i < group.size(); ++i) {
            const std::vector<std::size_t> &outputs = nodes_[group[i]].outputs;
            for (std::size_t j = 0; j < outputs.size() && (may_fan_out || outputs.size() == 1); ++j)
                if (const std::size_t reader = wires_[outputs[j]].reader;
                    group.size() < most_stages && !has(group, reader) && reads_only(reader, is_fed) &&
                    is_free_stage(reader))
                    group.push_back(reader);
        }
        const auto stays_inside = [&](const Wire &wire) {
            const auto leaves = [&](std::size_t other) {
                return wires_[other].output == wire.output && !has(group, wires_[other].reader);
            };
            return is_entry(wire) ||
                   (has(group, wire.writer) && std::ranges::none_of(nodes_[wire.writer].outputs, leaves));
        };
        for (std::size_t i = heads; i < group.size(); ++i) {
            if (!reads_only(group[i], stays_inside)) {
                group.erase(group.begin() + static_cast<std::ptrdiff_t>(i));
                i = heads - 1;
            }
        }
        return group;
    }

    static bool is_connected(const LoopShape &shape)
    {
        std::vector<Digraph::Arc> arcs;
        for (const LoopLink &link : shape.links)
            arcs.insert(arcs.end(), {{link.writer, link.reader}, {link.reader, link.writer}});
        const std::vector<std::size_t> parts = Digraph(shape.members.size(), std::move(arcs)).components();
        return std::ranges::count(parts, parts[0]) == std::ssize(parts);
    }

    // Each call of a lap moves a few vectors of items. Compilers unroll a kernel's own loop for so few, and
    // then pass them from one kernel to the next in registers.
    bool add_stages(const Group &kernels)
    {
        constexpr std::size_t least_firings = 32, least_bytes = 128;
        std::vector<const Wire *> linked;
        std::optional<LoopShape> shape = kernels.size() < 2 ? std::nullopt : shape_of(kernels, linked);
        if (!shape || !is_connected(*shape))
            return false;
        const auto [fewest, most] = lap_bytes(*shape);
        const std::size_t busiest = std::ranges::max(shape->members, {}, &LoopMember::firings).firings;
        std::size_t repeats = 1;
        while ((repeats * busiest < least_firings || repeats * fewest < least_bytes) &&
               2 * repeats * most <= most_lap_bytes)
            repeats *= 2;
        if (most > most_lap_bytes / 4)
            return false;
        for (std::size_t i = 0; i < kernels.size(); ++i) {
            shape->steps.push_back({i, shape->members[i].firings *= repeats});
            nodes_[kernels[i]].is_taken = true;
        }
        found_.loops.push_back({std::move(*shape), kernels});
        return true;
    }

    static constexpr std::size_t most_stages = 16;

    const Plan &plan_;
    const std::function<bool(std::size_t)> &can_inline_;
    std::unordered_map<std::string_view, const Value *> defaults_;
    std::vector<Node> nodes_;
    std::vector<Wire> wires_;
    Loops found_;
};

} // namespace

bool only_copies(const PlanFunction &function)
{
    return function.pack == "flow" && function.name == "flow_delay" && function.form == Form::dynamic;
}

Loops find_loops(const Plan &plan, const std::function<bool(std::size_t)> &can_inline)
{
    return LoopFinder(plan, can_inline).find();
}

} // namespace danbi::graphs
