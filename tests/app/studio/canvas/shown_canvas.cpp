// Events go to the window, so that Qt routes them and moves the focus as it does for a user.
#include "tests/app/studio/canvas/shown_canvas.h"

#include <QApplication>
#include <QMenu>
#include <QTest>

namespace danbi::studio {

void ShownCanvas::SetUp()
{
    QObject::connect(&canvas, &Canvas::hint_changed, [this](const QString &text) { hint = text; });
    open(pipeline);
    canvas.resize(1100, 700);
    canvas.show();
    canvas.setFocus();
    ASSERT_TRUE(QTest::qWaitForWindowActive(&canvas));
    ASSERT_EQ(canvas.zoom(), 1);
}

QPoint ShownCanvas::at(std::string_view name) const
{
    const graphs::PortRef port = graphs::PortRef::parse(name);
    return port.port.empty() ? point_of(canvas, id(name)) : point_of_port(canvas, id(port.kernel), port.port);
}

void ShownCanvas::press(QPoint point, Qt::MouseButton button)
{
    move_to(point);
    QTest::mousePress(canvas.windowHandle(), button, {}, point);
}

void ShownCanvas::move_to(QPoint point)
{
    QTest::mouseMove(canvas.windowHandle(), point);
}

void ShownCanvas::release(QPoint point, Qt::MouseButton button)
{
    QTest::mouseRelease(canvas.windowHandle(), button, {}, point);
}

void ShownCanvas::drag(QPoint from, QPoint to, Qt::MouseButton button)
{
    press(from, button);
    for (const QPoint point : {(from + to) / 2, to}) {
        move_to(point);
        canvas.repaint();
    }
    release(to, button);
}

void ShownCanvas::click(QPoint point, Qt::KeyboardModifiers modifiers)
{
    move_to(point);
    QTest::mouseClick(canvas.windowHandle(), Qt::LeftButton, modifiers, point);
}

void ShownCanvas::double_click(QPoint point)
{
    QTest::mouseDClick(canvas.windowHandle(), Qt::LeftButton, {}, point);
}

void ShownCanvas::key(Qt::Key key, Qt::KeyboardModifiers modifiers)
{
    QTest::keyClick(canvas.windowHandle(), key, modifiers);
}

void ShownCanvas::enter(std::string_view text)
{
    for (const char character : text)
        QTest::keyClick(canvas.windowHandle(), character);
    key(Qt::Key_Return);
}

void ShownCanvas::choose(const QString &entry)
{
    auto *menu = qobject_cast<QMenu *>(QApplication::activePopupWidget());
    ASSERT_NE(menu, nullptr);
    for (QAction *action : menu->actions())
        if (action->isEnabled() && action->text().remove('&').contains(entry)) {
            QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(action).center());
            canvas.activateWindow();
            ASSERT_TRUE(QTest::qWaitForWindowActive(&canvas));
            return;
        }
    FAIL() << "the menu has no " << entry.toStdString();
}

} // namespace danbi::studio
