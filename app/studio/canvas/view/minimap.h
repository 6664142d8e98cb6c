// The whole graph in a corner, with a frame around the part in view. A press or a drag goes there.
#pragma once

#include <QWidget>

namespace danbi::studio {

class CanvasView;

class Minimap : public QWidget {
public:
    explicit Minimap(CanvasView &view);

    bool is_wanted() const { return is_wanted_; }
    void set_wanted(bool wanted);
    void follow_view(); // it shows itself only while part of the graph is out of view

protected:
    void paintEvent(QPaintEvent *) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;

private:
    QTransform from_scene() const;

    CanvasView &view_;
    QRectF bounds_;
    bool is_wanted_ = true;
};

} // namespace danbi::studio
