// Turns the mouse's events on a canvas into selections, gestures, menus and tooltips.
#pragma once

#include "app/studio/canvas/tools/gesture.h"
#include "app/studio/canvas/tools/hit.h"

#include <QObject>
#include <QTimer>

class QDropEvent;
class QHelpEvent;
class QMouseEvent;

namespace danbi::studio {

class Canvas;

class Pointer : public QObject {
public:
    explicit Pointer(Canvas &canvas);
    ~Pointer() override;

    bool cancel_gesture();                      // whether there was one
    std::optional<QPointF> scene_point() const; // nothing while the pointer is elsewhere
    bool space_is_held = false;

protected:
    bool eventFilter(QObject *, QEvent *event) override;

private:
    struct Press {
        Qt::MouseButton button;
        QPoint at;
        QPointF in_scene;
        bool pans;
        bool has_moved = false;
    };

    void press(const QMouseEvent &event);
    void move(const QMouseEvent &event);
    void release(const QMouseEvent &event);
    void double_click(const QMouseEvent &event);
    void click(const Hit &hit);
    void select(const Hit &hit);
    std::unique_ptr<Gesture> start_gesture(const Hit &hit);
    void drag();
    void scroll_at_rim();
    void hover();
    void show_tooltip(const QHelpEvent &event);
    void carry_entry(QDropEvent &event);
    void paint(Brush &brush) const;
    Hit hit_at(QPointF in_scene) const;

    Canvas &canvas_;
    CanvasView &view_;
    std::optional<QPoint> at_;
    Qt::KeyboardModifiers modifiers_;
    std::optional<Press> press_;
    std::unique_ptr<Gesture> gesture_;
    Socket hovered_; // its node alone, unless the pointer is on a pin
    Hit::Part hovered_part_ = Hit::Part::nothing;
    QTimer rim_timer_;
};

} // namespace danbi::studio
