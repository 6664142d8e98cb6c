// A small rectangle for each card in the colour that it has from afar, the lines between them, and a ring
// around whatever has an error or a tag.
#include "app/studio/canvas/view/minimap.h"

#include "app/studio/canvas/routing/geometry.h"
#include "app/studio/canvas/scene/brush.h"
#include "app/studio/canvas/scene/card_painting.h"
#include "app/studio/canvas/view/canvas_view.h"
#include "app/studio/document/document.h"

#include <QMouseEvent>

namespace danbi::studio {
namespace {

constexpr QSize smallest_map(96, 56), largest_map(220, 140);
constexpr int map_margin = 8;
constexpr std::size_t most_rings = 24;

} // namespace

Minimap::Minimap(CanvasView &view) : QWidget(&view), view_(view)
{
    setAccessibleName(CanvasView::tr("Minimap"));
    setToolTip(CanvasView::tr("The whole graph. Click or drag to go there."));
    setCursor(Qt::PointingHandCursor);
    hide();
}

void Minimap::set_wanted(bool wanted)
{
    is_wanted_ = wanted;
    follow_view();
}

void Minimap::follow_view()
{
    const bool is_dragged = isVisible() && underMouse();
    const bool is_needed =
        is_wanted_ && !bounds_.isEmpty() && (is_dragged || !view_.visible_rect().contains(bounds_));
    if (is_needed) {
        // It has the graph's shape, and takes at most a quarter of the view's width and a third of its
        // height.
        const QSize most = largest_map.boundedTo({view_.width() / 4, view_.height() / 3});
        const QSize size = bounds_.size().scaled(most, Qt::KeepAspectRatio).toSize().expandedTo(smallest_map);
        if (size != this->size())
            picture_ = {};
        setGeometry(
            {{view_.width() - size.width() - map_margin, view_.height() - size.height() - map_margin}, size});
    }
    setVisible(is_needed);
    update();
}

void Minimap::follow_diagram()
{
    bounds_ = view_.document().diagram().bounds();
    follow_drawing();
    follow_view();
}

void Minimap::follow_drawing()
{
    picture_ = {};
    update();
}

QTransform Minimap::from_scene() const
{
    const QRectF room = grown(rect(), -map_margin);
    const double scale = std::min(room.width() / bounds_.width(), room.height() / bounds_.height());
    return QTransform()
        .translate(room.center().x(), room.center().y())
        .scale(scale, scale)
        .translate(-bounds_.center().x(), -bounds_.center().y());
}

void Minimap::paint_picture()
{
    const Drawing &drawing = view_.drawing();
    const Theme &theme = drawing.theme();
    const QTransform shrink = from_scene();
    picture_ = QPixmap(size() * devicePixelRatioF());
    picture_.setDevicePixelRatio(devicePixelRatioF());
    picture_.fill(Qt::transparent);
    QPainter painter(&picture_);
    Brush brush(painter, theme);
    painter.setRenderHint(QPainter::Antialiasing);
    brush.box(grown(rect(), -0.5), 7, theme.window, QPen(theme.card_border, 1));

    painter.setRenderHint(QPainter::Antialiasing, false);
    QList<QLineF> lines;
    for (const auto &[key, item] : drawing.edges())
        if (item->route().corners.empty()) // A detour would cut straight across the map.
            lines << shrink.map(QLineF(item->request().from, item->request().to));
    painter.setPen(QPen(mix(theme.window, theme.queue, 0.45), 0));
    painter.drawLines(lines);

    std::vector<QPointF> rings;
    for (const auto &[id, item] : drawing.cards()) {
        const QRect mark = shrink.mapRect(item->rect()).toRect();
        painter.fillRect(QRect(mark.topLeft(), mark.size().expandedTo({1, 1})),
                         distant_colour(theme, item->card(), item->state));
        if (item->card().badge.has_error && rings.size() < most_rings)
            rings.push_back(item->rect().center());
    }
    for (const Tag &tag : drawing.tags)
        if (rings.size() < 2 * most_rings)
            rings.push_back(drawing.rect_of(tag.element).center());
    painter.setRenderHint(QPainter::Antialiasing);
    for (const QPointF &centre : rings)
        brush.dot(shrink.map(centre), 5, {}, QPen(theme.text, 1.4));
}

void Minimap::paintEvent(QPaintEvent *)
{
    if (picture_.isNull())
        paint_picture();
    QPainter painter(this);
    painter.drawPixmap(0, 0, picture_);
    const Theme &theme = view_.drawing().theme();
    const QRect inside = rect().adjusted(3, 3, -3, -3);
    const QRect in_view = grown(from_scene().mapRect(view_.visible_rect()), 1).toAlignedRect() & inside;
    for (const QRect &out_of_view : QRegion(inside).subtracted(in_view))
        painter.fillRect(out_of_view, with_alpha(theme.window, 0.4));
    painter.setRenderHint(QPainter::Antialiasing);
    Brush(painter, theme).box(in_view, 3, {}, QPen(theme.accent, 1.5));
}

void Minimap::mousePressEvent(QMouseEvent *event)
{
    mouseMoveEvent(event);
}

void Minimap::mouseMoveEvent(QMouseEvent *event)
{
    view_.look_at(from_scene().inverted().map(event->position()));
}

} // namespace danbi::studio
