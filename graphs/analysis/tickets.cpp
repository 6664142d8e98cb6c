// Ticket links: the drawn ones, and the one that a parallel kernel gets anyway.
#include "graphs/analysis/ends.h"

#include <fmt/core.h>

namespace danbi::graphs {

namespace {

// False if the port is unused, or in a link already.
bool link(const Scope &scope, const End &end, const PortRef &name, const Site &site)
{
    if (end.pin->is_unused) {
        scope.error(site, fmt::format("'{}' has no queue, so it can be in no ticket link", name.text()));
        return false;
    }
    if (end.pin->is_linked) {
        scope.error(
            site, fmt::format("'{}' is already in a ticket link, and a port is in at most one", name.text()));
        return false;
    }
    end.pin->is_linked = true;
    return true;
}

void check_kernel_takes_tickets(const Scope &scope, const Ticket &ticket, const Card &card)
{
    const Site site{&ticket, nullptr, "issuer"};
    const std::string &name = card.kernel->name;
    const Interface::Origin origin = card.interface.origin;
    if (origin == Interface::Origin::subgraph)
        scope.error(site,
                    fmt::format("'{}' is a subgraph; a ticket link joins ports of one parallel kernel", name),
                    removal_of(ticket.id, "Remove the link"));
    else if (origin != Interface::Origin::missing && !card.interface.parallel)
        scope.error(site, fmt::format("a ticket link needs a parallel kernel, but '{}' is sequential", name),
                    removal_of(ticket.id, "Remove the link"));
}

void check_ticket(Sheet &sheet, const Ticket &ticket)
{
    const Scope &scope = sheet.scope;
    const Site servers{&ticket, nullptr, "servers"};
    const End issuer = find_end(sheet, ticket.issuer, Side::input, servers.at("issuer"));
    if (!issuer)
        return;
    Card &card = *issuer.card;
    check_kernel_takes_tickets(scope, ticket, card);
    link(scope, issuer, ticket.issuer, servers.at("issuer"));
    if (ticket.servers.empty())
        scope.error(servers, fmt::format("the ticket link of '{}' has no servers", ticket.issuer.text()),
                    removal_of(ticket.id, "Remove the link"));

    TicketLink drawn{ticket.id, ticket.issuer.port};
    for (const PortRef &name : ticket.servers) {
        const End server = find_end(sheet, name, Side::either, servers);
        if (server && server.card != &card)
            scope.error(servers,
                        fmt::format("'{}' is no port of '{}'; a ticket link joins ports of one kernel",
                                    name.text(), card.kernel->name));
        else if (server && link(scope, server, name, servers))
            drawn.servers.push_back(name.port);
    }
    if (card.planned)
        scope.run.plan.kernels[*card.planned].links.push_back(drawn);
    card.interface.links.push_back(std::move(drawn));
}

void add_automatic_link(Card &card)
{
    std::vector<std::string> names;
    const auto add_used = [&](const std::vector<ResolvedPort> &ports, const std::vector<Pin> &pins) {
        for (std::size_t i = 0; i < ports.size(); ++i)
            if (!pins[i].is_unused)
                names.push_back(ports[i].name);
    };
    add_used(card.interface.inputs, card.inputs);
    if (names.empty())
        return;
    add_used(card.interface.outputs, card.outputs);
    if (names.size() > 1)
        card.interface.links.push_back(
            {.issuer = names.front(), .servers = {names.begin() + 1, names.end()}});
}

} // namespace

void check_tickets(Sheet &sheet)
{
    for (const Ticket &ticket : sheet.scope.graph().tickets)
        check_ticket(sheet, ticket);
    for (Card &card : sheet.cards)
        if (card.interface.parallel && card.ordered && card.interface.links.empty())
            add_automatic_link(card);
}

} // namespace danbi::graphs
