// The database is read and written in the background, since another run may hold it for seconds.
#include "app/studio/profiler/pages/runs_page.h"

#include "app/studio/canvas/live/units.h"
#include "app/studio/canvas/theme.h"
#include "app/studio/document/strings.h"
#include "app/studio/panels/look/icons.h"
#include "app/studio/panels/widgets/labels.h"
#include "app/studio/profiler/background.h"
#include "app/studio/profiler/model/run_wording.h"
#include "app/studio/profiler/pages/sorted_row.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QHeaderView>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>

namespace danbi::studio {
namespace {

using history::History, history::RunId, std::placeholders::_1, std::placeholders::_2;

enum RunsColumn { run_column, duration_column, workers_column, started_column, status_column, what_column };

constexpr int id_role = Qt::UserRole, pinned_role = Qt::UserRole + 2;
constexpr std::size_t most_listed = 5000;

QPushButton *button(const QString &name, std::function<void()> action)
{
    QPushButton *button = push_button(name, std::move(action));
    button->setFixedWidth(button->fontMetrics().horizontalAdvance(RunsPage::tr("Compare")) + 18);
    return button;
}

QTreeWidgetItem *row_of(const history::RunSummary &run)
{
    auto *row = new SortedRow;
    row->set_number(run_column, QString::number(run.id), double(run.id));
    row->setData(run_column, id_role, qlonglong{run.id});
    row->setData(run_column, pinned_role, run.pinned);
    if (run.pinned) {
        row->setIcon(run_column, icon("pin", [] { return Theme::current().warning; }));
        row->setData(run_column, Qt::AccessibleDescriptionRole, RunsPage::tr("pinned"));
    }
    row->setText(started_column, qt(history::time_text(run.started)));
    row->setData(started_column, Qt::TextAlignmentRole, int{Qt::AlignCenter});
    row->set_number(duration_column, format_duration(run.seconds), run.seconds);
    row->set_number(workers_column, QString::number(run.workers), run.workers);
    row->setText(status_column, qt(runtime::status_name(run.status)));
    row->setText(what_column, qt(run.name + ' ' + run.given).simplified());
    row->setToolTip(what_column, plain_tooltip(row->text(what_column)));
    return row;
}

} // namespace

RunsPage::RunsPage()
    : table_(new QTreeWidget),
      hint_(show_when_empty(table_, {})),
      details_(new QPlainTextEdit),
      all_graphs_(new QCheckBox(tr("All graphs"))),
      show_(button(tr("Show"), [this] { put_on_diagram(); })),
      pin_(button(tr("Pin"),
                  [this] { change_chosen(std::bind(&History::set_pinned, _1, _2, !chosen_are_pinned())); })),
      delete_(button(tr("Delete"), [this] { change_chosen(&History::remove); }))
{
    setAccessibleName(tr("Runs"));
    setFocusProxy(table_);
    make_table();
    all_graphs_->setAccessibleName(all_graphs_->text());
    pin_->setToolTip(tr("A pinned run is never pruned"));
    details_->setAccessibleName(tr("About the run"));
    details_->setReadOnly(true);
    details_->setFrameShape(QFrame::NoFrame);
    details_->viewport()->setBackgroundRole(QPalette::Window);
    details_->setPlaceholderText(tr("Select a run to see it, or two to compare them."));

    QBoxLayout *side = vbox(nullptr, {hbox(nullptr, {show_, pin_, delete_, all_graphs_}, {}, 4), details_});
    hbox(this, {{table_, 2}, {side, 1}}, {8, 4, 8, 0}, 8);

    connect(all_graphs_, &QCheckBox::toggled, this, &RunsPage::reload);
    follow_selection();
}

void RunsPage::make_table()
{
    table_->setAccessibleName(tr("Runs"));
    table_->setHeaderLabels({tr("Run"), tr("Time"), tr("Workers"), tr("Started"), tr("Status"), tr("Graph")});
    for (const int column : {run_column, duration_column, workers_column})
        table_->headerItem()->setData(column, Qt::TextAlignmentRole,
                                      (Qt::AlignRight | Qt::AlignVCenter).toInt());
    table_->headerItem()->setData(started_column, Qt::TextAlignmentRole, int{Qt::AlignCenter});
    lay_flat(table_);
    table_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    table_->header()->setDefaultSectionSize(66);
    table_->setColumnWidth(status_column, 76);
    table_->setColumnWidth(started_column, fontMetrics().horizontalAdvance("2000-00-00 00:00:00") + 28);
    table_->sortByColumn(run_column, Qt::DescendingOrder);
    table_->setSortingEnabled(true);
    connect(table_, &QTreeWidget::itemSelectionChanged, this, &RunsPage::follow_selection);
    connect(table_, &QTreeWidget::activated, this, &RunsPage::put_on_diagram);
}

void RunsPage::set_graph(const QString &path)
{
    if (std::exchange(graph_, path) != path && !all_graphs_->isChecked())
        reload();
}

void RunsPage::showEvent(QShowEvent *)
{
    reload();
}

void RunsPage::reload()
{
    if (!isVisible())
        return;
    const history::Filter filter{std_path(all_graphs_->isChecked() ? QString() : graph_), most_listed};
    consult([this, filter, listing = ++listing_](const History &history) -> Sequel {
        return [this, listing, runs = history.list(filter)] {
            if (listing == listing_)
                show_list(runs);
        };
    });
}

void RunsPage::show_list(const std::vector<history::RunSummary> &runs)
{
    const std::vector<RunId> before = chosen();
    hint_->setText(tr("Every run is recorded here. Press F5 for the first."));
    QList<QTreeWidgetItem *> rows;
    for (const history::RunSummary &run : runs)
        rows << row_of(run);
    QSignalBlocker quiet(table_);
    table_->clear();
    table_->addTopLevelItems(rows);
    for (QTreeWidgetItem *row : rows)
        if (std::ranges::binary_search(before, row->data(run_column, id_role).toLongLong()))
            table_->setCurrentItem(row, 0, QItemSelectionModel::Select | QItemSelectionModel::Rows);
    quiet.unblock();
    follow_selection();
}

std::vector<RunId> RunsPage::chosen() const
{
    std::vector<RunId> ids;
    for (const QTreeWidgetItem *row : table_->selectedItems())
        ids.push_back(row->data(run_column, id_role).toLongLong());
    std::ranges::sort(ids);
    return ids;
}

bool RunsPage::chosen_are_pinned() const
{
    return std::ranges::any_of(table_->selectedItems(), [](const QTreeWidgetItem *row) {
        return row->data(run_column, pinned_role).toBool();
    });
}

void RunsPage::follow_selection()
{
    const std::vector<RunId> ids = chosen();
    show_->setText(ids.size() == 2 ? tr("Compare") : tr("Show"));
    pin_->setText(chosen_are_pinned() ? tr("Unpin") : tr("Pin"));
    for (QPushButton *each : {show_, pin_})
        each->setAccessibleName(each->text());
    show_->setEnabled(ids.size() == 1 || ids.size() == 2);
    pin_->setEnabled(!ids.empty());
    delete_->setEnabled(!ids.empty() && !chosen_are_pinned());
    details_->clear();
    load_chosen([this, ids](const Runs &runs) {
        if (ids == chosen())
            details_->setPlainText(runs.size() == 1 ? describe_run(runs[0])
                                                    : describe_changes(runs[0], runs[1]));
    });
}

void RunsPage::put_on_diagram()
{
    load_chosen([this](const Runs &runs) {
        runs.size() == 1 ? emit show_requested(runs[0]) : emit compare_requested(runs[0], runs[1]);
    });
}

void RunsPage::load_chosen(const std::function<void(const Runs &)> &use)
{
    const std::vector<RunId> ids = chosen();
    if (ids.size() != 1 && ids.size() != 2)
        return;
    consult([ids, use](const History &history) -> Sequel {
        Runs runs;
        for (const RunId id : ids) {
            auto run = history.find(id);
            if (!run)
                throw history::Error(tr("Run %1 has been pruned or deleted.").arg(id).toStdString());
            runs.push_back(std::move(*run));
        }
        return [use, runs] { use(runs); };
    });
}

void RunsPage::change_chosen(const std::function<void(const History &, RunId)> &change)
{
    consult([this, change, ids = chosen()](const History &history) -> Sequel {
        for (const RunId id : ids)
            change(history, id);
        return [this] { reload(); };
    });
}

void RunsPage::consult(const std::function<Sequel(const History &)> &work)
{
    in_background(*this, [this, work]() -> Sequel {
        QString trouble;
        Sequel sequel;
        try {
            History history;
            history.on_warning = [&](const std::string &warning) { trouble = qt(warning); };
            sequel = work(history);
        } catch (const history::Error &error) {
            trouble = qt(error.what());
        }
        return [this, sequel, trouble] {
            if (sequel)
                sequel();
            if (trouble.isEmpty())
                return;
            hint_->setText(trouble);
            emit reported(trouble);
        };
    });
}

} // namespace danbi::studio
