#include "app/studio/debugger/diagram_marks.h"

#include "app/services/debug_client/pause_text.h"
#include "app/studio/canvas/live/live_run.h"
#include "app/studio/canvas/routing/geometry.h"
#include "app/studio/canvas/scene/brush.h"
#include "app/studio/canvas/scene/drawing.h"
#include "app/studio/debugger/breakpoint_list.h"
#include "app/studio/debugger/subject.h"
#include "app/studio/document/document.h"
#include "app/studio/document/strings.h"

#include <numbers>

namespace danbi::studio {
namespace {

constexpr std::size_t most_lines = 5;
constexpr double line_height = 17, padding = 7, gap = 8, dot_room = 13;
constexpr double readable_zoom = 0.9; // below it, marks keep their size on screen
constexpr double most_enlargement = 2;
constexpr int most_shifts = 14;

struct Line {
    QString firing; // "#3"
    QString ticket;
    QString wait;
    QColor colour;
};

// The firings of one card.
struct Callout {
    std::vector<Line> lines;
    std::size_t left_out = 0;
};

// As in the overlay's legend.
QColor colour_of(launch::Wants wants, const Theme &theme)
{
    switch (wants) {
    case launch::Wants::items:
    case launch::Wants::descriptor:
        return theme.input_empty;
    case launch::Wants::room:
        return theme.output_full;
    case launch::Wants::ticket:
        return theme.ticket;
    default:
        return theme.working;
    }
}

QColor colour_of(launch::Paused::Reason reason, const Theme &theme)
{
    using enum launch::Paused::Reason;
    return reason == breakpoint ? theme.error : reason == blocked ? theme.warning : theme.working;
}

double enlargement(const Brush &brush)
{
    return std::clamp(readable_zoom / brush.scale, 1.0, most_enlargement);
}

void paint_stop_sign(Brush &brush, QPointF centre, bool is_set)
{
    QPolygonF octagon;
    for (int corner = 0; corner < 8; ++corner) {
        const double angle = (corner + 0.5) * std::numbers::pi / 4;
        octagon << centre + 7 * enlargement(brush) * QPointF(std::cos(angle), std::sin(angle));
    }
    brush.painter.setPen(QPen(is_set ? brush.theme.canvas : brush.theme.error, 1.6));
    brush.painter.setBrush(is_set ? brush.theme.error : brush.theme.canvas);
    brush.painter.drawPolygon(octagon);
}

Line line_for(const debug_client::FiringGroup &group, const std::string &card_name, const Theme &theme)
{
    launch::Firing firing = *group.first;
    const std::string inner = firing.kernel.substr(std::min(card_name.size() + 1, firing.kernel.size()));
    if (firing.to.starts_with(firing.kernel + '.'))
        firing.to.erase(0, firing.kernel.size() + 1);
    return {qt((inner.empty() ? "" : inner + ' ') + group.numbers()).replace(" to #", "–"),
            qt(group.tickets()).replace(" to ", "–"), qt(debug_client::wait_text(firing)),
            colour_of(firing.wants, theme)};
}

// Where the ticket and the wait start in each line, and where the longest ends.
std::array<double, 3> tab_stops(const Callout &callout, const Theme &theme)
{
    const auto after = [&](double start, QString Line::*cell, const QFont &font) {
        double widest = 0;
        for (const Line &line : callout.lines)
            widest = std::max(widest, text_width(line.*cell, font));
        return start + widest + (widest > 0 ? padding : 0);
    };
    const double ticket = after(padding + dot_room, &Line::firing, theme.tag_font);
    const double wait = after(ticket, &Line::ticket, theme.small_font);
    return {ticket, wait, after(wait, &Line::wait, theme.small_font)};
}

// Below the card or above it, as near as covers nothing.
QRectF free_place(const Drawing &drawing, const QRectF &card, QSizeF size, const std::vector<QRectF> &taken)
{
    const double left = card.center().x() - size.width() / 2;
    const QRectF below({left, card.bottom() + gap}, size),
        above({left, card.top() - gap - size.height()}, size);
    for (int shift = 0; shift < most_shifts; ++shift)
        for (const QRectF &wish :
             {below.translated(0, shift * line_height), above.translated(0, -shift * line_height)})
            if (const QRectF place = drawing.kept_in_view(wish, card);
                std::ranges::none_of(taken, [&](const QRectF &other) { return overlap(place, other); }))
                return place;
    return drawing.kept_in_view(below, card);
}

void paint_callout(Brush &outer, const Drawing &drawing, const Callout &callout, const QRectF &card,
                   std::vector<QRectF> &taken)
{
    const Theme &theme = outer.theme;
    const auto [ticket_stop, wait_stop, width] = tab_stops(callout, theme);
    const QSizeF size(width, double(callout.lines.size() + (callout.left_out > 0)) * line_height + padding);
    const QRectF place = free_place(drawing, card, size * enlargement(outer), taken);
    taken.push_back(grown(place, 2));

    const bool is_below = place.top() > card.top();
    outer.painter.setPen(QPen(theme.muted_text, 1));
    outer.painter.drawLine(QPointF(card.center().x(), is_below ? card.bottom() : card.top()),
                           QPointF(card.center().x(), is_below ? place.top() : place.bottom()));
    outer.painter.save();
    outer.painter.translate(place.topLeft());
    outer.painter.scale(enlargement(outer), enlargement(outer));
    Brush brush(outer.painter, theme);
    brush.box({{}, size}, 6, theme.field, QPen(theme.card_border, 1));
    double baseline = padding / 2 + line_height - 4.5;
    for (const Line &line : callout.lines) {
        brush.dot({padding + 4, baseline - 4}, 3.5, line.colour);
        brush.text(line.firing, theme.tag_font, theme.text, {padding + dot_room, baseline});
        brush.text(line.ticket, theme.small_font, theme.ticket, {ticket_stop, baseline});
        brush.text(line.wait, theme.small_font, theme.text, {wait_stop, baseline});
        baseline += line_height;
    }
    if (callout.left_out > 0)
        brush.text(LiveRun::tr("and %1 more").arg(callout.left_out), theme.small_font, theme.muted_text,
                   {padding + dot_room, baseline});
    outer.painter.restore();
}

} // namespace

void paint_breakpoints(Brush &brush, const Drawing &drawing, const std::string &scope,
                       const BreakpointList &breakpoints)
{
    const Diagram &diagram = drawing.document().diagram();
    // Those that are switched off go first, so that they hide none that is on.
    for (const bool enabled : {false, true})
        for (const BreakpointList::Entry &entry : breakpoints.entries()) {
            if (entry.enabled != enabled || !breakpoints.plan())
                continue;
            const std::string &target = entry.breakpoint.target;
            if (const Edge *line = line_of(*breakpoints.plan(), scope, diagram, target)) {
                const EdgeItem &item = *drawing.edge(*line);
                paint_stop_sign(brush, item.route().gauge - QPointF(item.capsule().width() / 2 + 4, 0),
                                enabled);
            } else if (const CardItem *card = drawing.card(card_of(scope, diagram, target))) {
                paint_stop_sign(brush, card->rect().topLeft() + QPointF(2, 2), enabled);
            }
        }
}

void paint_pause(Brush &brush, const Drawing &drawing, const std::string &scope, const launch::Paused &pause)
{
    const Diagram &diagram = drawing.document().diagram();
    if (const CardItem *card = drawing.card(card_of(scope, diagram, pause.kernel)))
        brush.box(grown(card->footprint(), 2), 10, Qt::transparent,
                  QPen(colour_of(pause.reason, brush.theme), 2 * enlargement(brush)));
    if (brush.detail == Detail::shapes)
        return;

    std::map<ElementId, Callout> callouts;
    for (const debug_client::FiringGroup &group : debug_client::group_firings(pause))
        if (const Card *card = diagram.card(card_of(scope, diagram, group.first->kernel))) {
            Callout &callout = callouts[card->id];
            if (callout.lines.size() < most_lines)
                callout.lines.push_back(line_for(group, scoped_name(scope, card->name), brush.theme));
            else
                callout.left_out += group.size;
        }
    std::vector<QRectF> taken;
    for (const auto &[id, item] : drawing.cards())
        taken.push_back(item->footprint());
    for (const auto &[key, item] : drawing.edges()) {
        const double label_overhang = item->route().label_below ? 50 : 8; // that one says "feedback" too
        if (item->request().has_gauge)
            taken.push_back(item->route().gauge_box().adjusted(-label_overhang, 0, label_overhang, 0));
        // A line that leads back runs just under the cards.
        if (item->route().label_below)
            taken.emplace_back(item->route().reach.left(), item->route().gauge.y() - 3,
                               item->route().reach.width(), 6);
    }
    for (const auto &[id, callout] : callouts)
        paint_callout(brush, drawing, callout, drawing.card(id)->footprint(), taken);
}

} // namespace danbi::studio
