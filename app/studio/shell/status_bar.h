// One sentence on the left, about whatever matters most now, and the counts and the zoom on the right.
#pragma once

#include <QStatusBar>

class QLabel;
class QTimer;

namespace danbi::studio {

class Docks;
class Page;
struct Controllers;

class StatusBar : public QStatusBar {
    Q_OBJECT

public:
    StatusBar(Controllers &controllers, const Docks &docks);

private:
    void follow(Page *page);
    void report(const QString &message);
    void refresh();
    QString sentence() const;
    QString run_sentence() const;
    QString counts() const;

    Controllers &controllers_;
    const Docks &docks_;
    QLabel *sentence_;
    QLabel *counts_;
    QTimer *report_timer_;
    QString report_; // the outcome of a command, for a while
    QString hint_;   // about the gesture in progress
};

} // namespace danbi::studio
