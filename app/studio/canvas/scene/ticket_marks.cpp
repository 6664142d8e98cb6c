// Each side's diamonds stand in a column of their own, in the lane between the pins' texts.
#include "app/studio/canvas/scene/ticket_marks.h"

#include "app/studio/canvas/routing/geometry.h"
#include "app/studio/canvas/scene/brush.h"

#include <algorithm>

namespace danbi::studio {
namespace {

constexpr double half_lane = 14, diamond_radius = 4.5, reach = 6;

std::optional<QPointF> diamond_of(const Card &card, const std::string &port)
{
    for (const Side side : {Side::input, Side::output})
        if (const int row = card.row_of(side, port); row >= 0)
            return diamond_point(card, side, row);
    return std::nullopt;
}

// From the issuer to each server.
std::vector<QLineF> lines_of(const Card &card, const graphs::TicketLink &link)
{
    std::vector<QLineF> lines;
    if (const auto issuer = diamond_of(card, link.issuer))
        for (const std::string &server : link.servers)
            if (const auto end = diamond_of(card, server))
                lines.emplace_back(*issuer, *end);
    return lines;
}

} // namespace

void paint_ticket_links(Brush &brush, const Card &card, const QColor &ground,
                        const std::vector<ElementId> &selected)
{
    for (const graphs::TicketLink &link : card.links) {
        const bool is_selected = std::ranges::count(selected, link.id) > 0;
        const QColor colour =
            is_selected ? brush.theme.accent : mix(ground, brush.theme.ticket, link.id == 0 ? 0.45 : 1);
        const double width = is_selected ? 2 : 1.3;
        const std::vector<QLineF> lines = lines_of(card, link);

        QPen dotted(colour, width, Qt::CustomDashLine, Qt::FlatCap);
        dotted.setDashPattern({1.5, 1.5});
        brush.painter.setPen(dotted);
        brush.painter.drawLines(lines.data(), static_cast<int>(lines.size()));
        for (const QLineF &line : lines)
            brush.diamond(line.p2(), diamond_radius, ground, QPen(colour, width));
        if (!lines.empty())
            brush.diamond(lines.front().p1(), diamond_radius + 0.8, colour, Qt::NoPen);
    }
}

ElementId ticket_link_at(const Card &card, QPointF point)
{
    for (const graphs::TicketLink &link : card.links)
        for (const QLineF &line : lines_of(card, link))
            if (distance(point, line) <= reach)
                return link.id;
    return 0;
}

QPointF diamond_point(const Card &card, Side side, int row)
{
    return {card.ticket_lane + (side == Side::input ? -half_lane : half_lane),
            card.pin_offset(side, row).y()};
}

} // namespace danbi::studio
