// The scene is all but endless and has no scroll bars: the minimap says where one is.
#include "app/studio/canvas/view/canvas_view.h"

#include "app/studio/canvas/routing/geometry.h"
#include "app/studio/canvas/scene/brush.h"
#include "app/studio/canvas/scene/legend.h"
#include "app/studio/canvas/view/minimap.h"
#include "app/studio/document/document.h"
#include "graphs/model/lookup.h"

#include <QGuiApplication>
#include <QScrollBar>
#include <QWheelEvent>

#include <cmath>

namespace danbi::studio {
namespace {

constexpr double world = 2e7;
constexpr double least_zoom = 0.005, most_zoom = 4;
constexpr double zoom_steps_per_doubling = 4;
constexpr double least_legible_zoom = 0.3;
constexpr int view_margin = 8;
constexpr double least_dot_spacing = 18; // on screen

// Gives the place of the card that a reader would start from, which is the highest of those furthest left.
QPointF first_card(const Diagram &diagram)
{
    const auto order = [](const Card &card) {
        return std::tuple(!card.is_kernel(), card.rect.left(), card.rect.top());
    };
    return std::ranges::min_element(diagram.cards, {}, order)->rect.topLeft();
}

} // namespace

CanvasView::CanvasView(Document &document, QWidget *parent)
    : QGraphicsView(parent),
      document_(document),
      drawing_(document, Theme::current()),
      minimap_(new Minimap(*this))
{
    setScene(&drawing_);
    setSceneRect(-world, -world, 2 * world, 2 * world);
    setFrameShape(NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setTransformationAnchor(NoAnchor);
    setViewportUpdateMode(FullViewportUpdate);
    setOptimizationFlags(DontSavePainterState | DontAdjustForAntialiasing);
    setRenderHint(QPainter::Antialiasing);
    setInteractive(false);
    viewport()->setAttribute(Qt::WA_OpaquePaintEvent);
    drawing_.follow_selection();
    minimap_->follow_diagram();

    connect(&document, &Document::changed, this, &CanvasView::follow_document);
    connect(&document, &Document::selection_changed, this, [this] {
        drawing_.follow_selection();
        minimap_->follow_drawing();
    });
    connect(ThemeEvents::instance(), &ThemeEvents::changed, this, [this] {
        drawing_.set_theme(Theme::current());
        minimap_->follow_drawing();
    });
}

CanvasView::~CanvasView() = default;

void CanvasView::set_overlay(Overlay overlay)
{
    overlay_ = std::move(overlay);
    delete std::exchange(run_connections_, new QObject(this));
    if (overlay_.run) {
        connect(overlay_.run, &LiveRun::updated, run_connections_, [this] { refresh_overlay(); });
        connect(overlay_.run, &QObject::destroyed, run_connections_, [this] {
            overlay_.run = nullptr;
            refresh_overlay();
        });
    }
    refresh_overlay();
}

void CanvasView::refresh_overlay()
{
    const std::size_t tags = drawing_.tags.size();
    apply_overlay(overlay_, drawing_);
    minimap_->follow_drawing();
    // A run's legend may take another line.
    if (fitting_ != Fit::none && isVisible() &&
        mapFromScene(drawing_.in_view.bottomLeft()).y() > viewport()->height() - legend_room() + 2)
        fit(fitting_);
    if (drawing_.tags.size() != tags)
        emit tags_changed();
}

void CanvasView::follow_document(const Change &change)
{
    drawing_.follow_diagram();
    drawing_.follow_selection();
    refresh_overlay();
    minimap_->follow_diagram();
    // A file that is opened into a shown canvas is fitted, but an edit never moves the view.
    if (change.opened)
        fit_legibly();
    else if (isVisible() && !(change.added.empty() && change.removed.empty() && change.edited.empty()))
        stop_fitting();
}

void CanvasView::zoom_to(double zoom, QPointF fixed)
{
    const QPointF held = viewportTransform().inverted().map(fixed);
    zoom = std::clamp(zoom, least_zoom, most_zoom);
    setTransform(QTransform::fromScale(zoom, zoom));
    pan_by(fixed - viewportTransform().map(held));
    follow_view();
    emit zoom_changed(zoom);
}

// Whole steps land on a fixed ladder, which has 100% on it and whose glyphs stay cached.
void CanvasView::zoom_by_steps(double steps, QPointF fixed)
{
    const double rung = std::log2(zoom()) * zoom_steps_per_doubling + steps;
    zoom_to(std::exp2((steps == std::round(steps) ? std::round(rung) : rung) / zoom_steps_per_doubling),
            fixed);
}

void CanvasView::pan_by(QPointF pixels)
{
    stop_fitting();
    horizontalScrollBar()->setValue(horizontalScrollBar()->value() - qRound(pixels.x()));
    verticalScrollBar()->setValue(verticalScrollBar()->value() - qRound(pixels.y()));
}

void CanvasView::look_at(QPointF centre)
{
    pan_by((visible_rect().center() - centre) * zoom());
}

void CanvasView::bring_into_view(const QRectF &rect)
{
    if (!rect.isNull() && !visible_rect().contains(rect))
        look_at(rect.center());
}

void CanvasView::reveal(ElementId id)
{
    const ElementId shown = drawing_.edge(id) ? id : graphs::owner_of(document_.graph(), id);
    document_.select({shown});
    bring_into_view(drawing_.rect_of(shown));
}

void CanvasView::fit(Fit how)
{
    const QSizeF room(std::max(1, viewport()->width() - 2 * view_margin),
                      std::max(1.0, viewport()->height() - view_margin - legend_room()));
    const auto zoom_for = [&](const QRectF &all) {
        return all.isEmpty() ? 1 : std::min({1.0, room.width() / all.width(), room.height() / all.height()});
    };
    const QRectF bounds = drawing_.bounds(zoom_for(drawing_.bounds())); // Notes grow as the zoom falls.
    const double whole = zoom_for(bounds);
    zoom_to(how == Fit::legible ? std::max(whole, least_legible_zoom) : whole, {});

    QRectF shown({}, room / zoom());
    if (!bounds.isEmpty())
        shown.moveCenter(bounds.center());
    if (zoom() > whole) {
        const QRectF start = moved_into(
            {first_card(document_.diagram()) - QPointF(0, shown.height() / 2), shown.size()}, bounds);
        shown.moveTo(shown.width() < bounds.width() ? start.left() - room_for_tag : shown.left(),
                     shown.height() < bounds.height() ? start.top() : shown.top());
    }
    look_at(shown.center() + QPointF(0, (legend_room() - view_margin) / 2 / zoom()));
    fitting_ = how;
}

void CanvasView::follow_view()
{
    minimap_->follow_view();
    drawing_.in_view =
        viewportTransform().inverted().mapRect(QRectF(viewport()->rect()).adjusted(4, 4, -4, -legend_room()));
}

double CanvasView::legend_room() const
{
    return legend_size(drawing_.theme(), overlay_, width() - 2 * view_margin).height() + view_margin + 2;
}

QRectF CanvasView::visible_rect() const
{
    return viewportTransform().inverted().mapRect(QRectF(viewport()->rect()));
}

void CanvasView::drawBackground(QPainter *painter, const QRectF &rect)
{
    painter->setRenderHint(QPainter::Antialiasing, false);
    painter->fillRect(grown(rect, 2 / zoom()), drawing_.theme().canvas);
    double step = 2 * card_metrics::grid;
    while (step * zoom() < least_dot_spacing)
        step *= 2;
    std::vector<QPointF> dots;
    for (auto row = std::llround(rect.top() / step); double(row) * step <= rect.bottom(); ++row)
        for (auto column = std::llround(rect.left() / step); double(column) * step <= rect.right(); ++column)
            dots.emplace_back(double(column) * step, double(row) * step);
    QPen pen(drawing_.theme().grid, std::round(devicePixelRatioF()));
    pen.setCosmetic(true);
    painter->setPen(pen);
    painter->drawPoints(dots.data(), static_cast<int>(dots.size()));
    painter->setRenderHint(QPainter::Antialiasing);
}

void CanvasView::drawForeground(QPainter *painter, const QRectF &rect)
{
    QGraphicsView::drawForeground(painter, rect);
    const Theme &theme = drawing_.theme();
    Brush over(*painter, theme);
    emit painting_over(over);
    if (paint_tool)
        paint_tool(over);

    painter->save();
    painter->resetTransform();
    if (Brush brush(*painter, theme); drawing_.cards().empty()) {
        paint_empty_hint(brush);
    } else {
        const double room = (minimap_->isVisible() ? minimap_->x() : width()) - 2 * view_margin;
        painter->translate(view_margin,
                           viewport()->height() - view_margin - legend_size(theme, overlay_, room).height());
        paint_legend(*painter, theme, overlay_, room);
    }
    painter->restore();
}

void CanvasView::paint_empty_hint(Brush &brush) const
{
    const bool is_readable = document_.is_readable();
    const QPointF centre = viewport()->rect().center();
    const double room = viewport()->width() - 2 * view_margin;
    brush.text(is_readable ? tr("Double-click to add a kernel") : tr("This file cannot be drawn"),
               brush.theme.title_font, brush.theme.text, centre - QPointF(0, 8), Qt::AlignHCenter, room);
    brush.text(is_readable ? tr("Or drag one from the palette. Then drag from port to port to connect.")
                           : qt(graphs::to_string(document_.checked().problems.front())),
               brush.theme.body_font, brush.theme.muted_text, centre + QPointF(0, 14), Qt::AlignHCenter,
               room);
}

void CanvasView::resizeEvent(QResizeEvent *event)
{
    QGraphicsView::resizeEvent(event);
    // A panel that unfolds must not cover a graph that was all in view.
    const QRectF cards = document_.diagram().bounds(), now = visible_rect();
    if (fitting_ == Fit::none && QGuiApplication::mouseButtons() == Qt::NoButton && !now.contains(cards) &&
        QRectF(now.topLeft(), QSizeF(event->oldSize()) / zoom()).contains(cards))
        fitting_ = Fit::legible;
    if (fitting_ != Fit::none)
        fit(fitting_);
    follow_view();
}

void CanvasView::wheelEvent(QWheelEvent *event)
{
    constexpr double notch = 120;
    const QPoint angle = event->angleDelta();
    if (event->modifiers().testFlag(Qt::ShiftModifier) || std::abs(angle.x()) > std::abs(angle.y()))
        pan_by({(angle.x() + angle.y()) / 2.0, 0});
    else
        zoom_by_steps(angle.y() / notch, event->position());
    event->accept();
}

// The keys are the Canvas's, not the scroll bars'.
void CanvasView::keyPressEvent(QKeyEvent *event)
{
    event->ignore();
}

void CanvasView::scrollContentsBy(int dx, int dy)
{
    QGraphicsView::scrollContentsBy(dx, dy);
    follow_view();
}

} // namespace danbi::studio
