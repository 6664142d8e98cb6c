// Joins the cards by their lines and hangs the problems on them, in time linear in the graph.
#include "app/studio/document/diagram.h"

#include "app/studio/document/card_contents.h"
#include "graphs/analysis/check.h"
#include "graphs/model/lookup.h"

#include <set>

namespace danbi::studio {
namespace {

using graphs::PortRef;

class DiagramMaker {
public:
    DiagramMaker(const graphs::Graph &graph, const graphs::CheckResult &checked)
    {
        add_cards(graph, checked);
        add_queues(graph);
        add_ties(graph);
        add_problems(graph, checked.problems);
        for (Edge &edge : diagram_.edges)
            if (const auto found = checked.streams.find(edge.id); found != checked.streams.end())
                edge.stream = found->second;
        find_repeated_streams();
        find_stacked_lines();
        for (Card &card : diagram_.cards)
            fit_to_contents(card);
    }

    Diagram take() { return std::move(diagram_); }

private:
    void add_cards(const graphs::Graph &graph, const graphs::CheckResult &checked)
    {
        diagram_.cards.reserve(graph.kernels.size());
        const auto add_all = [&](const auto &nodes) {
            for (const auto &node : nodes)
                diagram_.cards.push_back(make_card(node));
        };
        add_all(graph.stickies);
        add_all(graph.inputs);
        for (const graphs::Kernel &kernel : graph.kernels) {
            static const graphs::Interface unchecked{.origin = graphs::Interface::Origin::missing};
            const auto found = checked.interfaces.find(kernel.id);
            diagram_.cards.push_back(
                make_card(kernel, found == checked.interfaces.end() ? unchecked : found->second));
            kernels_.emplace(kernel.name, kernel.id);
        }
        add_all(graph.outputs);
        add_all(graph.buffers);
        for (std::size_t i = 0; i < diagram_.cards.size(); ++i)
            diagram_.card_index.emplace(diagram_.cards[i].id, i);
    }

    void add_queues(const graphs::Graph &graph)
    {
        for (const graphs::Queue &queue : graph.queues)
            add_edge({.kind = queue.feedback ? Edge::Kind::feedback : Edge::Kind::queue,
                      .id = queue.id,
                      .from = socket_of(queue.from, Side::output),
                      .to = socket_of(queue.to, Side::input),
                      .input = queue.to,
                      .caption = queue_caption(queue),
                      .initial_items = static_cast<int>(queue.initial.items().size())});
    }

    void add_ties(const graphs::Graph &graph)
    {
        for (const graphs::GraphInput &input : graph.inputs)
            for (const PortRef &to : input.to)
                add_edge({Edge::Kind::port_tie,
                          input.id,
                          {input.id, Side::output},
                          socket_of(to, Side::input),
                          to});
        for (const graphs::GraphOutput &output : graph.outputs)
            if (!output.from.kernel.empty())
                add_edge({Edge::Kind::port_tie,
                          output.id,
                          socket_of(output.from, Side::output),
                          {output.id, Side::input},
                          {"", output.name}});

        std::unordered_map<std::string_view, ElementId> buffers;
        for (const graphs::Buffer &buffer : graph.buffers)
            buffers.emplace(buffer.name, buffer.id);
        for (const graphs::Kernel &kernel : graph.kernels)
            for (const graphs::BufferUse &use : kernel.buffers) {
                const std::vector<Pin> &pins = card(kernel.id).inputs;
                const int row = std::ranges::find(pins, use.id, &Pin::id) - pins.begin();
                add_edge({Edge::Kind::buffer_tie,
                          use.id,
                          {buffers[use.buffer], Side::output},
                          {kernel.id, Side::input, row}});
            }
    }

    void add_edge(Edge edge)
    {
        if (edge.from.node == 0 && edge.to.node == 0)
            return;
        edge.repeats_output = edge.from.node != 0 && card(edge.from.node).outputs[edge.from.row].connected;
        for (const Socket &end : {edge.from, edge.to})
            if (end.node != 0) {
                pins(card(end.node), end.side)[end.row].connected = true;
                edge.is_left_out |= !card(end.node).enabled;
            }
        diagram_.edges.push_back(std::move(edge));
    }

    void find_repeated_streams()
    {
        std::vector<const Edge *> first_input(diagram_.cards.size());
        for (const Edge &edge : diagram_.edges)
            if (edge.is_queue() && edge.to.node != 0 && edge.to.row == 0)
                first_input[diagram_.card_index.at(edge.to.node)] = &edge;
        for (Edge &edge : diagram_.edges)
            if (const Edge *read =
                    edge.from.node ? first_input[diagram_.card_index.at(edge.from.node)] : nullptr)
                edge.repeats_stream = read->stream == edge.stream;
    }

    void find_stacked_lines()
    {
        std::set<std::pair<Socket, ElementId>> above; // an output, and the card that it would lead to
        for (const Edge &edge : diagram_.edges)
            if (edge.from.row > 0)
                above.emplace(Socket{edge.from.node, Side::output, edge.from.row - 1}, edge.to.node);
        for (Edge &edge : diagram_.edges)
            edge.has_line_below = above.contains({edge.from, edge.to.node});
    }

    // A port that the kernel lacks gets a pin all the same, so that its queue can be seen and mended.
    Socket socket_of(const PortRef &port, Side side)
    {
        const auto kernel = kernels_.find(port.kernel);
        if (kernel == kernels_.end())
            return {0, side};
        Card &owner = card(kernel->second);
        if (owner.row_of(side, port.port) < 0)
            pins(owner, side)
                .push_back({.kind = Pin::Kind::unknown,
                            .name = port.port,
                            .detail = "no such port",
                            .has_problem = true});
        return {owner.id, side, owner.row_of(side, port.port)};
    }

    void add_problems(const graphs::Graph &graph, const std::vector<graphs::Problem> &problems)
    {
        if (problems.empty())
            return;
        std::unordered_map<ElementId, Badge *> badges;
        for (Card &each : diagram_.cards)
            badges.emplace(each.id, &each.badge);
        for (Edge &edge : diagram_.edges)
            badges.emplace(edge.id, &edge.badge);
        for (const graphs::Ticket &ticket : graph.tickets)
            if (const auto kernel = kernels_.find(ticket.issuer.kernel); kernel != kernels_.end())
                badges.emplace(ticket.id, &card(kernel->second).badge);

        for (const graphs::Problem &problem : problems) {
            const auto mark = [&](ElementId id) {
                if (const auto found = badges.find(id); found != badges.end()) {
                    ++found->second->count;
                    const bool is_error = problem.severity == graphs::Severity::error;
                    found->second->has_error |= is_error && !problem.is_unfinished;
                    found->second->has_warning |= !is_error;
                }
            };
            mark(problem.element);
            if (problem.insertion && problem.insertion->queue != problem.element)
                mark(problem.insertion->queue);
            if (!problem.port.empty() && !problem.is_unfinished && diagram_.card(problem.element))
                mark_pin(card(problem.element), problem.port);
        }
    }

    static void mark_pin(Card &owner, const std::string &name)
    {
        for (const Side side : {Side::input, Side::output})
            if (Pin *pin = graphs::find_name(pins(owner, side), name))
                pin->has_problem = true;
    }

    Card &card(ElementId id) { return diagram_.cards[diagram_.card_index.at(id)]; }
    static std::vector<Pin> &pins(Card &card, Side side)
    {
        return side == Side::input ? card.inputs : card.outputs;
    }

    Diagram diagram_;
    std::unordered_map<std::string_view, ElementId> kernels_;
};

} // namespace

std::vector<Socket> sockets_of(const Card &card)
{
    std::vector<Socket> sockets;
    for (const Side side : {Side::input, Side::output})
        for (int row = 0; row < std::ssize(card.pins(side)); ++row)
            sockets.push_back({card.id, side, row});
    return sockets;
}

const Card *Diagram::card(ElementId id) const
{
    const auto found = card_index.find(id);
    return found == card_index.end() ? nullptr : &cards[found->second];
}

const Edge *Diagram::edge(ElementId id) const
{
    return graphs::find_id(edges, id);
}

const Pin *Diagram::pin(const Socket &socket) const
{
    const Card *owner = card(socket.node);
    return owner && socket.row < std::ssize(owner->pins(socket.side)) ? &owner->pins(socket.side)[socket.row]
                                                                      : nullptr;
}

std::string Diagram::text(const Socket &socket) const
{
    const Card *owner = card(socket.node);
    if (!owner)
        return "?";
    return owner->is_kernel() && pin(socket) ? owner->name + '.' + pin(socket)->name : owner->name;
}

QRectF Diagram::bounds() const
{
    QRectF all;
    for (const Card &each : cards)
        all |= each.rect;
    return all;
}

QRectF Diagram::clear_place(QRectF wanted) const
{
    constexpr double gap = 20;
    for (bool moved = true; std::exchange(moved, false);)
        for (const Card &other : cards)
            if (other.rect.adjusted(-gap, -gap, gap, gap).intersects(wanted)) {
                wanted.moveTop(other.rect.bottom() + 2 * gap);
                moved = true;
            }
    return wanted;
}

graphs::SizeOf Diagram::size_of() const
{
    return [this](const graphs::Node &node) {
        const QRectF &rect = card(node.id)->rect;
        return graphs::Size{rect.width(), rect.height()};
    };
}

Diagram make_diagram(const graphs::Graph &graph, const graphs::CheckResult &checked)
{
    return DiagramMaker(graph, checked).take();
}

} // namespace danbi::studio
