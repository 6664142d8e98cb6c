// Joins what the diagram, the overlay and the checker know about one element.
#include "app/studio/canvas/tools/wording.h"

#include "app/studio/canvas/live/units.h"
#include "app/studio/canvas/scene/card_item.h"
#include "app/studio/canvas/scene/edge_item.h"
#include "app/studio/document/document.h"
#include "app/studio/document/note_text.h"
#include "graphs/model/lookup.h"

#include <QStringList>

#include <array>

namespace danbi::studio {
namespace {

QString with_problems(QStringList lines, const Document &document, ElementId id)
{
    for (const graphs::Problem &problem : problems_of(document, id))
        lines << (problem.is_unfinished                         ? Document::tr("Unfinished: %1")
                  : problem.severity == graphs::Severity::error ? Document::tr("Error: %1")
                                                                : Document::tr("Warning: %1"))
                     .arg(qt(problem.message));
    lines.removeAll(QString());
    return lines.join('\n');
}

} // namespace

QString as_sentence(const std::string &fault)
{
    static const QStringList openers{"a",    "an",     "the",  "only",    "both",  "one",
                                     "draw", "select", "save", "another", "cannot"};
    QString sentence = qt(fault);
    if (openers.contains(sentence.section(' ', 0, 0)))
        sentence[0] = sentence[0].toUpper();
    return sentence;
}

QString searchable_text(const Card &card)
{
    std::string all = card.name + ' ' + card.title + ' ' + card.subtitle;
    for (const Side side : {Side::input, Side::output})
        for (const Pin &pin : card.pins(side))
            all += ' ' + card.name + '.' + pin.name + ' ' + pin.type;
    for (const std::string &line : card.lines)
        all += ' ' + line;
    if (card.is_kernel())
        all += ' ' + card.text;
    return qt(all);
}

QString summary_of(const Card &card)
{
    return qt(card.kind == Card::Kind::note && !card.lines.empty() ? card.lines.front() : card.subtitle);
}

QString name_of(const Card &card)
{
    static constexpr std::array kinds{"Kernel", "Kernel", "Subgraph",    "Missing kernel",
                                      "Buffer", "Note",   "Graph input", "Graph output"};
    return Document::tr(kinds.at(static_cast<std::size_t>(card.kind))) + ' ' + qt(card.name);
}

QString name_of(const Diagram &diagram, const Edge &edge)
{
    static constexpr std::array kinds{"Queue", "Feedback queue", "Buffer", "Tie"};
    return Document::tr(kinds.at(static_cast<std::size_t>(edge.kind))) + ' ' +
           qt(diagram.text(edge.from) + " → " + diagram.text(edge.to));
}

QString describe(const Document &document, const CardItem &item)
{
    const Card &card = item.card();
    QStringList lines{qt(card.subtitle)};
    if (const graphs::Kernel *kernel = graphs::find_id(document.graph().kernels, card.id)) {
        const graphs::Interface &interface = *document.interface(card.id);
        const bool is_from_pack =
            kernel->note.empty() && interface.origin == graphs::Interface::Origin::library;
        lines << (is_from_pack ? plain_note(interface.note)
                               : qt(kernel->note.empty() ? interface.note : kernel->note).trimmed());
        constexpr int longest_setting = 120;
        for (const std::string &setting : card.lines)
            lines << qt(setting).left(longest_setting);
    }
    if (const graphs::Sticky *note = graphs::find_id(document.graph().stickies, card.id))
        lines << qt(note->text);
    if (const auto &overlay = item.state.overlay) {
        const KernelFigures &figures = overlay->figures;
        lines << Document::tr("%1 firings of %2, %3 of all work")
                     .arg(format_count(double(figures.firings)), format_duration(figures.seconds_per_firing),
                          format_percent(figures.work_share))
              << Document::tr("Working %1, input empty %2, output full %3, ticket wait %4, no free worker %5")
                     .arg(format_percent(figures.working), format_percent(figures.input_empty),
                          format_percent(figures.output_full), format_percent(figures.ticket_wait),
                          format_percent(figures.worker_wait));
        if (figures.spread_share > 0)
            lines << Document::tr("On %1: other ranks make %2 of its firings")
                         .arg(format_ranks(figures), format_percent(figures.spread_share));
        else if (!figures.ranks.empty())
            lines << Document::tr("On %1").arg(format_ranks(figures));
    }
    return with_problems(lines, document, card.id);
}

QString describe(const Document &document, const EdgeItem &item)
{
    QStringList lines{qt(streams::stream_text(item.stream())), qt(item.edge.caption)};
    if (const auto &figures = item.state.figures) {
        lines << (figures->fused
                      ? Document::tr("Fused: items pass in a worker's own scratch")
                      : Document::tr("%1 full, of %2 items")
                            .arg(format_percent(figures->fill), format_count(double(figures->capacity))))
              << format_rate(figures->items_per_second) + ", " + format_byte_rate(figures->bytes_per_second);
        if (figures->cut)
            lines << Document::tr("It crosses from one rank to another");
    }
    return with_problems(lines, document, item.edge.id);
}

QString describe(const Document &document, const Socket &socket)
{
    const Pin *pin = document.diagram().pin(socket);
    if (!pin)
        return socket.side == Side::input ? Document::tr("Add an input") : Document::tr("Add an output");
    QStringList lines{qt(document.diagram().text(socket)), qt(pin->detail)};
    if (const graphs::Interface *interface = document.interface(socket.node))
        if (const auto *port = graphs::find_name(
                socket.side == Side::input ? interface->inputs : interface->outputs, pin->name))
            lines << qt(port->note);
    lines.removeAll(QString());
    return lines.join('\n');
}

std::vector<graphs::Problem> problems_of(const Document &document, ElementId id)
{
    std::vector<ElementId> parts{id};
    if (const graphs::Kernel *kernel = graphs::find_id(document.graph().kernels, id))
        for (const graphs::Ticket &ticket : document.graph().tickets)
            if (ticket.issuer.kernel == kernel->name)
                parts.push_back(ticket.id);
    std::vector<graphs::Problem> found;
    for (const graphs::Problem &problem : document.checked().problems)
        if (std::ranges::count(parts, problem.element) > 0 ||
            (problem.insertion && problem.insertion->queue == id))
            found.push_back(problem);
    return found;
}

} // namespace danbi::studio
