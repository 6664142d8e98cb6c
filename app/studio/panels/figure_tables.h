// Sortable tables of the run's kernels and queues.
#pragma once

#include <QTreeView>

class QTimer;

namespace danbi::studio {

class LiveRun;

class FigureTable : public QTreeView {
    Q_OBJECT

public:
    enum class Subject { kernels, queues };

    FigureTable(Subject subject, const LiveRun &run, QWidget *parent = nullptr);

signals:
    // The run's name for a kernel, or for the input that a queue feeds.
    void chosen(const std::string &name);

protected:
    void showEvent(QShowEvent *event) override;

private:
    class Model;

    void refresh();

    Subject subject_;
    const LiveRun &run_;
    Model *model_;
    QTimer *timer_;
};

} // namespace danbi::studio
