// The recorded runs: a list to pin and delete from, and to choose one or two for the diagram.
#pragma once

#include "app/services/history/history.h"

#include <QWidget>

class QCheckBox;
class QLabel;
class QPlainTextEdit;
class QPushButton;
class QTreeWidget;

namespace danbi::studio {

class RunsPage : public QWidget {
    Q_OBJECT

public:
    RunsPage();

    void set_graph(const QString &path); // the one in front; may be empty
    void reload();

signals:
    void show_requested(const danbi::history::RecordedRun &run);
    void compare_requested(const danbi::history::RecordedRun &before,
                           const danbi::history::RecordedRun &after);
    void reported(const QString &message);

protected:
    void showEvent(QShowEvent *event) override;

private:
    using Runs = std::vector<history::RecordedRun>;

    void make_table();
    void show_list(const std::vector<history::RunSummary> &runs);
    void follow_selection();
    void put_on_diagram();
    void change_chosen(const std::function<void(const history::History &, history::RunId)> &change);
    std::vector<history::RunId> chosen() const; // the oldest first
    bool chosen_are_pinned() const;
    void load_chosen(const std::function<void(const Runs &)> &use);
    // Runs `work` in the background, then what it returns. A failure is reported.
    void consult(const std::function<std::function<void()>(const history::History &)> &work);

    QString graph_;
    QTreeWidget *table_;
    QLabel *hint_;
    QPlainTextEdit *details_;
    QCheckBox *all_graphs_;
    QPushButton *show_, *pin_, *delete_;
    int listing_ = 0; // counts reloads, so that a stale list is dropped
};

} // namespace danbi::studio
