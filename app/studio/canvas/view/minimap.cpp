// One small rectangle a card, in the colour that it has from afar.
#include "app/studio/canvas/view/minimap.h"

#include "app/studio/canvas/routing/geometry.h"
#include "app/studio/canvas/scene/brush.h"
#include "app/studio/canvas/scene/card_painting.h"
#include "app/studio/canvas/view/canvas_view.h"
#include "app/studio/document/document.h"

#include <QMouseEvent>

namespace danbi::studio {

Minimap::Minimap(CanvasView &view) : QWidget(&view), view_(view)
{
    setFixedSize(156, 88);
    setAccessibleName(CanvasView::tr("Minimap"));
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
    bounds_ = view_.document().diagram().bounds();
    const bool is_dragged = isVisible() && underMouse();
    setVisible(is_wanted_ && !bounds_.isEmpty() && (is_dragged || !view_.visible_rect().contains(bounds_)));
    update();
}

QTransform Minimap::from_scene() const
{
    const QRectF room = grown(rect(), -10);
    const double scale = std::min(room.width() / bounds_.width(), room.height() / bounds_.height());
    return QTransform()
        .translate(room.center().x(), room.center().y())
        .scale(scale, scale)
        .translate(-bounds_.center().x(), -bounds_.center().y());
}

void Minimap::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    const Theme &theme = view_.drawing().theme();
    const QTransform shrink = from_scene();
    Brush brush(painter, theme);
    painter.setRenderHint(QPainter::Antialiasing);
    brush.box(grown(rect(), -0.5), 7, theme.window, QPen(theme.border, 1));
    for (const auto &[id, item] : view_.drawing().cards()) {
        const QRect mark = shrink.mapRect(item->rect()).toRect();
        painter.fillRect(QRect(mark.topLeft(), mark.size().expandedTo({1, 1})),
                         distant_colour(theme, item->card(), item->state));
    }
    brush.box(grown(shrink.mapRect(view_.visible_rect()), 1) & grown(rect(), -3), 3,
              with_alpha(theme.accent, 0.1), QPen(with_alpha(theme.accent, 0.7), 1));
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
