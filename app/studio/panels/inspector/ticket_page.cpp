// Ticket links, on a page of their own and as a section of their kernel's.
#include "app/studio/panels/inspector/pages.h"

#include "app/studio/document/editing.h"

namespace danbi::studio {
namespace {

using graphs::Interface;
using graphs::Kernel;
using graphs::PortRef;
using graphs::Ticket;

void describe_server(Sheet &sheet, const Ticket &ticket, const PortRef &port)
{
    const auto toggle = [port](Ticket &edited) {
        if (std::erase(edited.servers, port) == 0)
            edited.servers.push_back(port);
    };
    sheet.form.check(Sheet::tr("Served at %1").arg(qt(port.port)),
                     std::ranges::count(ticket.servers, port) > 0,
                     sheet.editor(ticket, Sheet::tr("Change servers"), toggle));
}

void describe_link(Sheet &sheet, const Ticket &ticket, const Interface &interface)
{
    const QStringList inputs = qt_list(interface.inputs, &graphs::ResolvedPort::name);
    const auto set_issuer = [](Ticket &edited, const QString &port) {
        edited.issuer.port = port.toStdString();
        std::erase(edited.servers, edited.issuer);
    };
    sheet.about(ticket);
    sheet.form.choice(Sheet::tr("Issued at"), inputs, qt(ticket.issuer.port),
                      sheet.editor(ticket, Sheet::tr("Change issuer"), set_issuer));
    for (const auto *side : {&interface.inputs, &interface.outputs})
        for (const graphs::ResolvedPort &port : *side)
            if (port.name != ticket.issuer.port)
                describe_server(sheet, ticket, {ticket.issuer.kernel, port.name});
    sheet.problems([&](const graphs::Problem &problem) { return problem.element == ticket.id; });
    sheet.form.button(Sheet::tr("Remove the link"),
                      [target = &sheet.document, id = ticket.id] { remove(*target, {id}); });
}

// Links the ports that no drawn link holds yet. Nothing if they are too few, or none is an input.
std::optional<Ticket> next_link(const Kernel &kernel, const Interface &interface)
{
    const auto is_free = [&](const std::string &port) {
        return std::ranges::none_of(interface.links, [&](const graphs::TicketLink &link) {
            return link.id != 0 && (link.issuer == port || std::ranges::count(link.servers, port) > 0);
        });
    };
    const auto issuer = std::ranges::find_if(interface.inputs, is_free, &graphs::ResolvedPort::name);
    if (issuer == interface.inputs.end())
        return std::nullopt;
    Ticket ticket;
    ticket.issuer = {kernel.name, issuer->name};
    for (const auto *side : {&interface.inputs, &interface.outputs})
        for (const graphs::ResolvedPort &port : *side)
            if (port.name != issuer->name && is_free(port.name))
                ticket.servers.push_back({kernel.name, port.name});
    return ticket.servers.empty() ? std::nullopt : std::optional(ticket);
}

void describe_automatic_link(Sheet &sheet, const graphs::TicketLink &link)
{
    sheet.form.figure(Sheet::tr("Issued at"), qt(link.issuer));
    sheet.form.figure(Sheet::tr("Served at"), qt_list(link.servers).join(", "));
}

} // namespace

void describe_ticket(Sheet &sheet, const Ticket &ticket)
{
    sheet.about(ticket);
    sheet.form.title(
        Sheet::tr("Ticket link"),
        Sheet::tr("Firings of %1 reach the serving ports in the order in which they read the issuer.")
            .arg(qt(ticket.issuer.kernel)));
    sheet.form.heading(Sheet::tr("Ticket"));
    const Kernel *kernel = graphs::find_name(sheet.graph.kernels, ticket.issuer.kernel);
    describe_link(sheet, ticket, kernel ? *sheet.document.interface(kernel->id) : Interface());
}

void describe_kernel_tickets(Sheet &sheet, const Kernel &kernel, const Interface &interface)
{
    const auto is_its = [&](const Ticket &ticket) { return ticket.issuer.kernel == kernel.name; };
    const bool has_drawn_links = std::ranges::any_of(sheet.graph.tickets, is_its);
    if (!has_drawn_links && (!interface.parallel || kernel.uses_subgraph()))
        return;

    const auto add = [link = next_link(kernel, interface)](graphs::Graph &graph) {
        if (link)
            graph.tickets.push_back(*link);
    };
    const QString label = Sheet::tr("Add a ticket link");
    sheet.about(kernel);
    sheet.form.heading(Sheet::tr("Ticket"), {{label, sheet.editor(sheet.graph, label, add)}});
    if ((!has_drawn_links && interface.form != graphs::Form::block) || !kernel.ordered)
        sheet.flag(kernel, &Kernel::ordered, "ordered", Sheet::tr("Keep the order of items"));
    for (const graphs::TicketLink &link : interface.links)
        if (link.id == 0)
            describe_automatic_link(sheet, link);
    for (const Ticket &ticket : sheet.graph.tickets)
        if (is_its(ticket))
            describe_link(sheet, ticket, interface);
}

} // namespace danbi::studio
