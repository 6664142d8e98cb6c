// A window onto the drawing: zoom, panning, the grid, and what floats over it.
#pragma once

#include "app/studio/canvas/scene/drawing.h"
#include "app/studio/canvas/scene/overlay.h"

#include <QGraphicsView>

namespace danbi::studio {

class Brush;
class Minimap;

class CanvasView : public QGraphicsView {
    Q_OBJECT

public:
    CanvasView(Document &document, QWidget *parent);
    ~CanvasView() override;

    Document &document() const { return document_; }
    Drawing &drawing() { return drawing_; }
    Minimap &minimap() const { return *minimap_; }

    const Overlay &overlay() const { return overlay_; }
    void set_overlay(Overlay overlay);

    double zoom() const { return transform().m11(); }
    void zoom_to(double zoom, QPointF fixed); // the viewport's point `fixed` goes on showing the same thing
    void zoom_by_steps(double steps, QPointF fixed);
    void pan_by(QPointF pixels);
    void look_at(QPointF centre);
    void bring_into_view(const QRectF &rect);
    void reveal(ElementId id); // and select it
    // Both go on fitting as the view is resized, until the user takes over. The second shows only the start
    // of a graph whose names could not be read if all of it were shown.
    void fit() { fit(Fit::whole); }
    void fit_legibly() { fit(Fit::legible); }
    void stop_fitting() { fitting_ = Fit::none; }
    QRectF visible_rect() const;

    bool snaps = true;
    ElementId walked_card = 0;               // whose lines the keyboard is stepping through
    std::function<void(Brush &)> paint_tool; // over the drawing, in the scene's coordinates

signals:
    void zoom_changed(double zoom);
    void hint_changed(const QString &hint);
    void tags_changed();
    void painting_over(danbi::studio::Brush &brush); // for others' marks, in the scene's coordinates
    void open_requested(danbi::graphs::ElementId id);

protected:
    void drawBackground(QPainter *painter, const QRectF &rect) override;
    void drawForeground(QPainter *painter, const QRectF &rect) override;
    void resizeEvent(QResizeEvent *event) override;
    void wheelEvent(QWheelEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void scrollContentsBy(int dx, int dy) override;

private:
    enum class Fit { none, whole, legible };

    void fit(Fit how);
    void follow_view();
    double legend_room() const;
    void follow_document(const Change &change);
    void refresh_overlay();
    void paint_empty_hint(Brush &brush) const;

    Document &document_;
    Drawing drawing_;
    Overlay overlay_;
    QObject *run_connections_ = nullptr;
    Minimap *minimap_;
    Fit fitting_ = Fit::legible;
};

} // namespace danbi::studio
