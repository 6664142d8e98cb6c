// Runs `danbi compare` as a child process, and charts each scheduler's time, utilisation and stall.
#pragma once

#include "app/studio/session/command_job.h"

#include <QWidget>

class QLabel;
class QPushButton;
class QTreeWidget;

namespace danbi::studio {

class SchedulersPage : public QWidget {
    Q_OBJECT

public:
    SchedulersPage();

    void start(const QString &graph_file, const QStringList &flags);
    void cancel();

signals:
    void start_requested();
    void chosen(const QString &scheduler); // for the next runs

private:
    void take_results(const std::string &json, const QString &last_words);
    void say(const QString &text);

    CommandJob job_;
    QTreeWidget *table_;
    QLabel *summary_;
    QPushButton *start_, *use_;
};

} // namespace danbi::studio
