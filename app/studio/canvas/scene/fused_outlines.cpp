#include "app/studio/canvas/scene/fused_outlines.h"

#include "app/studio/canvas/routing/geometry.h"
#include "app/studio/canvas/scene/brush.h"
#include "app/studio/canvas/scene/drawing.h"
#include "codegen/fusion.h"

#include <set>

namespace danbi::studio {
namespace {

constexpr double outline_margin = 12, outline_radius = 16, room_for_caption = 12;

} // namespace

FusedOutlines::FusedOutlines(const Drawing &drawing) : drawing_(drawing)
{
    constexpr double below_everything = -100;
    setZValue(below_everything);
    setAcceptedMouseButtons({});
}

void FusedOutlines::find_groups(const graphs::Plan *plan)
{
    outlines_.clear();
    if (!plan)
        return;
    for (const codegen::Fusion::Group &group : codegen::choose_fusion(*plan).groups) {
        std::set<graphs::ElementId> cards;
        for (const std::size_t kernel : group.kernels)
            cards.insert(plan->kernels[kernel].element);
        // A group that lies within one subgraph's card is outlined where that subgraph is open.
        if (cards.size() > 1 || plan->kernels[group.kernels[0]].name.find('/') == std::string::npos)
            outlines_.push_back({{cards.begin(), cards.end()}});
    }
}

void FusedOutlines::follow_places()
{
    prepareGeometryChange();
    bounds_ = {};
    std::unordered_multimap<graphs::ElementId, const EdgeItem *> leaving;
    for (const auto &[key, item] : drawing_.edges())
        if (!outlines_.empty() && item->edge.is_queue())
            leaving.emplace(item->edge.from.node, item.get());

    for (Outline &outline : outlines_) {
        const auto is_member = [&](graphs::ElementId id) {
            return std::ranges::binary_search(outline.cards, id);
        };
        outline.boxes.clear();
        outline.bands.clear();
        QRectF whole;
        for (const graphs::ElementId id : outline.cards) {
            if (const CardItem *card = drawing_.card(id))
                whole |= outline.boxes.emplace_back(grown(card->footprint(), outline_margin));
            for (auto [line, end] = leaving.equal_range(id); line != end; ++line) {
                if (!is_member(line->second->edge.to.node))
                    continue;
                const Route &route = line->second->route();
                whole |= grown(outline.bands.emplace_back(route.path).boundingRect(), outline_margin);
                whole |= grown(line->second->capsule(), outline_margin);
            }
        }
        const auto intrudes = [&](const auto &card) {
            return overlap(card.second->footprint(), whole) && !is_member(card.first);
        };
        if (std::ranges::none_of(drawing_.cards(), intrudes)) {
            outline.boxes = {whole};
            outline.bands.clear();
        }
        if (!outline.boxes.empty())
            outline.boxes[0].adjust(0, 0, 0, room_for_caption);
        bounds_ |= whole.adjusted(-2, -2, 2, 2 + room_for_caption);
    }
}

// All shapes are painted twice, the second time a little smaller, which leaves the border of their union.
void FusedOutlines::paint(QPainter *painter, const QStyleOptionGraphicsItem *, QWidget *)
{
    const Theme &theme = drawing_.theme();
    Brush brush(*painter, theme);
    const double rim = std::clamp(1 / brush.scale, 1.0, outline_margin / 2);
    const std::pair<QColor, double> layers[] = {{mix(theme.canvas, theme.muted_text, 0.4), 0},
                                                {mix(theme.canvas, theme.muted_text, 0.07), rim}};
    for (const Outline &outline : outlines_) {
        for (const auto &[colour, inset] : layers) {
            for (const QRectF &box : outline.boxes)
                brush.box(grown(box, -inset), outline_radius - inset, colour);
            for (const QPainterPath &band : outline.bands)
                painter->strokePath(band, QPen(colour, 2 * (outline_margin - inset), Qt::SolidLine,
                                               Qt::RoundCap, Qt::RoundJoin));
        }
        if (brush.detail >= Detail::brief && !outline.boxes.empty())
            brush.text(QStringLiteral("fused"), brush.legible(theme.small_font), theme.muted_text,
                       outline.boxes[0].bottomLeft() + QPointF(outline_radius, -6));
    }
}

} // namespace danbi::studio
