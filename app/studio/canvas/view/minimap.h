// The whole graph in a corner, with a frame around the part in view. A press or a drag goes there.
#pragma once

#include <QPixmap>
#include <QWidget>

namespace danbi::studio {

class CanvasView;

class Minimap : public QWidget {
public:
    explicit Minimap(CanvasView &view);

    bool is_wanted() const { return is_wanted_; }
    void set_wanted(bool wanted);
    void follow_view();    // It shows itself only while part of the graph is out of view.
    void follow_diagram(); // Cards may have come, gone or moved.
    void follow_drawing(); // Their colours or tags may have changed.

protected:
    void paintEvent(QPaintEvent *) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;

private:
    QTransform from_scene() const;
    void paint_picture();

    CanvasView &view_;
    QRectF bounds_;
    QPixmap picture_; // Panning only moves the frame over it. It is null while it is out of date.
    bool is_wanted_ = true;
};

} // namespace danbi::studio
