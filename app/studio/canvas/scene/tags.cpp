// A tag takes the first of a few places that covers no card, gauge or other tag.
#include "app/studio/canvas/scene/tags.h"

#include "app/studio/canvas/routing/geometry.h"
#include "app/studio/canvas/scene/brush.h"
#include "app/studio/canvas/scene/drawing.h"

#include <array>

namespace danbi::studio {
namespace {

constexpr double smallest_scale = 0.85, tag_gap = 6;

double enlargement(double zoom)
{
    return std::max(1.0, smallest_scale / zoom);
}

QColor fill_of(const Tag &tag, const Theme &theme)
{
    if (tag.click)
        return theme.accent;
    return tag.tone == Tag::Tone::trouble ? theme.error
           : tag.tone == Tag::Tone::limit ? theme.warning
                                          : theme.muted_text;
}

// A card's tag goes above it if it can, and a gauge's below.
std::array<QRectF, 4> places_by(const QRectF &marked, QSizeF size, bool is_card)
{
    QRectF centred({}, size);
    centred.moveCenter(marked.center());
    const QPointF away = QPointF(marked.width() + size.width(), marked.height() + size.height()) / 2 +
                         QPointF(tag_gap, tag_gap);
    const double down = is_card ? -away.y() : away.y();
    return {centred.translated(0, down), centred.translated(0, -down), centred.translated(away.x(), 0),
            centred.translated(-away.x(), 0)};
}

} // namespace

std::vector<QRectF> place_tags(const Drawing &drawing, double zoom)
{
    std::vector<QRectF> places, taken;
    if (drawing.tags.empty())
        return places;
    for (const auto &[id, item] : drawing.cards())
        taken.push_back(item->footprint());
    for (const auto &[key, item] : drawing.edges())
        if (item->request().has_gauge)
            taken.push_back(item->labelled_box());
    const auto is_free = [&](const QRectF &place) {
        return std::ranges::none_of(taken, [&](const QRectF &other) { return overlap(place, other); });
    };

    for (const Tag &tag : drawing.tags) {
        const CardItem *card = drawing.card(tag.element);
        const QSizeF size = pill_rect(tag.text, {}, drawing.theme()).size() * enlargement(zoom);
        const QRectF marked = card ? card->footprint() : drawing.edge(tag.element)->labelled_box();
        auto choices = places_by(marked, size, card != nullptr);
        for (QRectF &choice : choices)
            choice = drawing.kept_in_view(choice, marked);
        const auto *found = std::ranges::find_if(choices, is_free);
        if (found == choices.end())
            found =
                std::ranges::find_if(choices, [&](const QRectF &place) { return !overlap(place, marked); });
        places.push_back(found == choices.end() ? choices.front() : *found);
        taken.push_back(places.back());
    }
    return places;
}

void paint_tags(Brush &brush, const Drawing &drawing)
{
    const std::vector<QRectF> places = place_tags(drawing, brush.scale);
    for (std::size_t i = 0; i < places.size(); ++i) {
        const Tag &tag = drawing.tags[i];
        brush.painter.save();
        brush.painter.translate(places[i].center());
        brush.painter.scale(enlargement(brush.scale), enlargement(brush.scale));
        Brush(brush.painter, brush.theme).pill(tag.text, {}, fill_of(tag, brush.theme));
        brush.painter.restore();
    }
}

} // namespace danbi::studio
