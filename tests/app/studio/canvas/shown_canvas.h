// A canvas in a window, worked by the mouse and key events that a user's would send.
#pragma once

#include "app/studio/canvas/canvas.h"
#include "app/studio/canvas/view/canvas_view.h"
#include "tests/app/studio/canvas_places.h"
#include "tests/app/studio/document/open_document.h"

namespace danbi::studio {

class ShownCanvas : public OpenDocument {
protected:
    void SetUp() override;

    QPoint at(std::string_view name) const; // "KERNEL.PORT", or the title of a card
    QPoint on_queue(std::string_view input) const { return point_of(canvas, queue_into(input).id); }
    QPoint in_view(QPointF scene_point) const { return canvas.view().mapFromScene(scene_point); }
    QPoint empty_place() const { return in_view({30, 330}); }
    Drawing &drawing() const { return canvas.view().drawing(); }

    void press(QPoint point, Qt::MouseButton button = Qt::LeftButton);
    void move_to(QPoint point);
    void release(QPoint point, Qt::MouseButton button = Qt::LeftButton);
    void drag(QPoint from, QPoint to, Qt::MouseButton button = Qt::LeftButton);
    void click(QPoint point, Qt::KeyboardModifiers modifiers = {});
    void double_click(QPoint point);
    void key(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    void enter(std::string_view text); // types it, and presses Return
    void choose(const QString &entry); // from the menu that is open

    Canvas canvas{document};
    QString hint;
};

} // namespace danbi::studio
