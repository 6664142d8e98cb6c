// Asks the desktop whether it is dark, and listens for a change. Qt does this itself only from 6.5.
#pragma once

#include <QDBusMessage>
#include <QObject>

namespace danbi::studio {

class DesktopPortal : public QObject {
    Q_OBJECT

public:
    // Tells Appearance, once the answer has come. Does nothing on a desktop with no session bus.
    DesktopPortal();

private slots:
    void take_change(const QDBusMessage &signal);
    void take_answer(const QDBusMessage &reply);
};

} // namespace danbi::studio
