#include "app/studio/canvas/scene/run_marks.h"

#include "app/studio/canvas/scene/brush.h"
#include "app/studio/canvas/scene/drawing.h"

namespace danbi::studio {
namespace {

// The marks shrink with the diagram only down to this zoom, so that they can be seen from afar.
double mark_size(double size, double scale)
{
    constexpr double least_scale = 0.6;
    return size * std::max(1.0, least_scale / scale);
}

} // namespace

QPen RunMarks::culprit_pen(const Theme &theme, bool is_trouble, double scale)
{
    return {mix(theme.canvas, is_trouble ? theme.error : theme.ticket, 0.8), mark_size(10, scale),
            Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin};
}

QPen RunMarks::path_pen(const Theme &theme, double scale)
{
    QPen pen(mix(theme.canvas, theme.accent, 0.85), mark_size(10, scale), Qt::SolidLine, Qt::RoundCap);
    pen.setDashPattern({0.01, 1.5});
    return pen;
}

RunMarks::RunMarks(const Drawing &drawing) : drawing_(drawing)
{
    constexpr double below_lines = -50;
    setZValue(below_lines);
    setAcceptedMouseButtons({});
}

void RunMarks::clear()
{
    culprit_cards.clear();
    culprit_lines.clear();
    path_lines.clear();
}

// The marks follow the cards and lines wherever those are when they are painted.
QRectF RunMarks::boundingRect() const
{
    constexpr double everywhere = 1e7;
    return {-everywhere, -everywhere, 2 * everywhere, 2 * everywhere};
}

void RunMarks::paint(QPainter *painter, const QStyleOptionGraphicsItem *, QWidget *widget)
{
    Brush brush(*painter, drawing_.theme());
    const QRectF shown =
        widget ? painter->worldTransform().inverted().mapRect(QRectF(widget->rect())) : QRectF();
    const auto stroke = [&](const std::vector<Line> &lines, const QPen &pen) {
        for (const Line &line : lines)
            if (const auto found = drawing_.edges().find(line);
                found != drawing_.edges().end() && (!widget || found->second->passes_near(shown)))
                painter->strokePath(found->second->route().path, pen);
    };
    const QPen culprit = culprit_pen(brush.theme, is_trouble, brush.scale);
    stroke(culprit_lines, culprit);
    for (const ElementId id : culprit_cards)
        if (const CardItem *card = drawing_.card(id))
            brush.box(card->footprint(), 8, culprit.color(), culprit);
    // From afar, the lines are shorter than a bead.
    if (brush.detail != Detail::shapes)
        stroke(path_lines, path_pen(brush.theme, brush.scale));
}

} // namespace danbi::studio
