// Tells ticket links from lines, and leaves the lines to the wire rules.
#include "app/studio/document/wiring.h"

#include "app/studio/document/document.h"
#include "app/studio/document/wire_rules.h"
#include "graphs/model/edits.h"
#include "graphs/model/lookup.h"

namespace danbi::studio {
namespace {

using graphs::Graph;

std::string ticket_fault(const WireEnd &issuer, const WireEnd &server)
{
    const Card &card = *issuer.card;
    for (const Pin *pin : {issuer.pin(), server.pin()})
        if (!pin || pin->kind != Pin::Kind::port)
            return "a ticket link joins two ports";
    if (issuer.pin() == server.pin())
        return "a ticket link joins two different ports";
    if (card.kind == Card::Kind::subgraph)
        return "draw ticket links inside the subgraph";
    if (!card.parallel)
        return "only a parallel kernel needs tickets, and " + card.name + " is sequential";

    const std::string &from = issuer.pin()->name, &to = server.pin()->name;
    for (const graphs::TicketLink &link : card.links) {
        const auto serves = [&](const std::string &port) {
            return std::ranges::count(link.servers, port) > 0;
        };
        if (link.id != 0 && (serves(from) || serves(to) || link.issuer == to))
            return "'" + (serves(from) ? from : to) + "' is in a ticket link already";
    }
    return {};
}

void link_ticket(Document &document, const WireEnd &issuer, const WireEnd &server)
{
    const graphs::PortRef from{issuer.card->name, issuer.pin()->name},
        to{server.card->name, server.pin()->name};
    ElementId id = 0;
    document.edit(Document::tr("Link ticket"), [&](Graph &graph) {
        const auto old = std::ranges::find(graph.tickets, from, &graphs::Ticket::issuer);
        graphs::Ticket &ticket = old == graph.tickets.end() ? graph.tickets.emplace_back() : *old;
        ticket.issuer = from;
        ticket.servers.push_back(to);
        id = ticket.id;
    });
    document.select({id});
}

} // namespace

bool is_ticket_link(const LooseWire &wire, const Socket &target)
{
    return !wire.moved && wire.anchor.side == Side::input && wire.anchor.node == target.node;
}

std::string drop_fault(const Document &document, const LooseWire &wire, const Socket &target)
{
    const WireEnd anchor = end_at(document, wire.anchor), end = end_at(document, target);
    return is_ticket_link(wire, target) ? ticket_fault(anchor, end)
                                        : wire_fault(document, anchor, end, wire.moved_edge());
}

std::string drop_result(const Document &document, const LooseWire &wire, const Socket &target)
{
    if (is_ticket_link(wire, target))
        return "Ticket link";
    const bool starts_at_writer = wire.anchor.side == Side::output;
    const Card &from = *document.diagram().card(starts_at_writer ? wire.anchor.node : target.node);
    const Card &to = *document.diagram().card(starts_at_writer ? target.node : wire.anchor.node);
    if (from.kind == Card::Kind::buffer)
        return to.name + " reads " + from.name;
    std::string result = "Tie";
    if (from.is_kernel() && to.is_kernel())
        result =
            graphs::would_close_cycle(document.graph(), from.name, to.name, wire.moved ? wire.moved->id : 0)
                ? "Feedback queue"
                : "Queue";
    return document.diagram().pin(target) ? result : result + " on a new port";
}

std::optional<Socket> drop_target(const Document &document, const LooseWire &wire, ElementId node)
{
    const Card &card = *document.diagram().card(node);
    if (node == wire.anchor.node)
        return std::nullopt;
    if (const auto end = best_end(document, card, end_at(document, wire.anchor), wire.moved_edge()))
        return Socket{node, end->side, end->row};
    return card.kind == Card::Kind::note ? std::nullopt
                                         : std::optional(Socket{node, opposite(wire.anchor.side), 0});
}

bool drop_wire(Document &document, const LooseWire &wire, const Socket &target)
{
    if (!drop_fault(document, wire, target).empty())
        return false;
    const WireEnd anchor = end_at(document, wire.anchor), end = end_at(document, target);
    if (is_ticket_link(wire, target)) {
        link_ticket(document, anchor, end);
        return true;
    }
    const std::size_t queues = document.graph().queues.size();
    document.edit(wire.moved ? Document::tr("Rewire") : Document::tr("Connect"),
                  [&](Graph &graph) { lay_wire(graph, document, anchor, end, wire.moved_edge()); });
    if (document.graph().queues.size() > queues)
        document.select({document.graph().queues.back().id});
    return true;
}

void disconnect(Document &document, const Socket &socket)
{
    document.edit(Document::tr("Disconnect"), [&](Graph &graph) {
        for (const Edge &edge : document.diagram().edges)
            if (edge.from == socket || edge.to == socket)
                cut_wire(graph, edge);
    });
}

} // namespace danbi::studio
