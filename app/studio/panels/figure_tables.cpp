// Turns the run's figures into cells that keep their number for sorting.
#include "app/studio/panels/figure_tables.h"

#include "app/studio/canvas/live/live_run.h"
#include "app/studio/canvas/live/units.h"
#include "app/studio/document/strings.h"
#include "app/studio/panels/widgets/labels.h"

#include <QHeaderView>
#include <QSortFilterProxyModel>

namespace danbi::studio {

struct TableCell {
    QString text;
    QVariant order;
};

struct TableRow {
    std::string name;
    std::vector<TableCell> cells;
};

namespace {

constexpr int refresh_period_ms = 250;
constexpr int sort_role = Qt::UserRole;
constexpr int name_role = Qt::UserRole + 1;

TableCell number(double value, QString (*format)(double))
{
    return {format(value), value};
}

TableCell count(std::uint64_t value)
{
    return number(static_cast<double>(value), format_count);
}

QStringList kernel_titles()
{
    return {FigureTable::tr("Kernel"),      FigureTable::tr("Firings"),     FigureTable::tr("Per firing"),
            FigureTable::tr("Workers"),     FigureTable::tr("Work share"),  FigureTable::tr("Working"),
            FigureTable::tr("Input empty"), FigureTable::tr("Output full"), FigureTable::tr("Ticket wait"),
            FigureTable::tr("No worker"),   FigureTable::tr("Dropped"),     FigureTable::tr("Filled")};
}

TableRow kernel_row(const KernelFigures &kernel)
{
    return {kernel.name,
            {{qt(kernel.name), qt(kernel.name)},
             count(kernel.firings),
             number(kernel.seconds_per_firing, format_duration),
             {QLocale().toString(kernel.workers, 'f', 1), kernel.workers},
             number(kernel.work_share, format_percent),
             number(kernel.working, format_percent),
             number(kernel.input_empty, format_percent),
             number(kernel.output_full, format_percent),
             number(kernel.ticket_wait, format_percent),
             number(kernel.worker_wait, format_percent),
             count(kernel.dropped),
             count(kernel.filled)}};
}

QStringList queue_titles()
{
    return {FigureTable::tr("Queue"),   FigureTable::tr("Fill"),   FigureTable::tr("Items"),
            FigureTable::tr("Bytes"),   FigureTable::tr("Pushed"), FigureTable::tr("Holds"),
            FigureTable::tr("Capacity")};
}

TableRow queue_row(const QueueFigures &queue)
{
    const QString ends = qt(queue.from + " → " + queue.to);
    return {queue.to,
            {{ends, ends},
             {queue.fused ? FigureTable::tr("fused") : format_percent(queue.fill), queue.fill},
             number(queue.items_per_second, format_rate),
             number(queue.bytes_per_second, format_byte_rate),
             count(queue.pushed),
             count(queue.left),
             count(queue.capacity)}};
}

} // namespace

class FigureTable::Model : public QAbstractTableModel {
public:
    Model(QStringList titles, QObject *parent) : QAbstractTableModel(parent), titles_(std::move(titles)) {}

    void show(std::vector<TableRow> rows)
    {
        if (rows.size() != rows_.size()) {
            beginResetModel();
            rows_ = std::move(rows);
            endResetModel();
        } else if (!rows.empty()) {
            rows_ = std::move(rows);
            emit dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1));
        }
    }

    int rowCount(const QModelIndex &parent) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(rows_.size());
    }

    int columnCount(const QModelIndex &) const override { return static_cast<int>(titles_.size()); }

    QVariant headerData(int column, Qt::Orientation, int role) const override
    {
        return role == Qt::DisplayRole ? titles_.value(column) : alignment(column, role);
    }

    QVariant data(const QModelIndex &index, int role) const override
    {
        const TableRow &row = rows_[index.row()];
        switch (role) {
        case Qt::DisplayRole:
            return row.cells[index.column()].text;
        case sort_role:
            return row.cells[index.column()].order;
        case name_role:
            return qt(row.name);
        default:
            return alignment(index.column(), role);
        }
    }

private:
    static QVariant alignment(int column, int role)
    {
        if (role != Qt::TextAlignmentRole)
            return {};
        return (Qt::AlignVCenter | (column == 0 ? Qt::AlignLeft : Qt::AlignRight)).toInt();
    }

    QStringList titles_;
    std::vector<TableRow> rows_;
};

FigureTable::FigureTable(Subject subject, const LiveRun &run, QWidget *parent)
    : QTreeView(parent),
      subject_(subject),
      run_(run),
      model_(new Model(subject == Subject::kernels ? kernel_titles() : queue_titles(), this)),
      timer_(single_shot(this, refresh_period_ms, [this] { refresh(); }))
{
    const bool of_kernels = subject == Subject::kernels;
    auto *sorted = new QSortFilterProxyModel(this);
    sorted->setSourceModel(model_);
    sorted->setSortRole(sort_role);
    setModel(sorted);
    setAccessibleName(of_kernels ? tr("Kernels") : tr("Queues"));
    lay_flat(this);

    header()->setSortIndicator(-1, Qt::AscendingOrder); // the file's order
    setSortingEnabled(true);
    header()->setStretchLastSection(false);
    header()->setMinimumSectionSize(70);
    for (int column = 1; column < header()->count(); ++column) {
        const QString title = model_->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString();
        setColumnWidth(column, std::max(fontMetrics().horizontalAdvance(title) + 24, of_kernels ? 0 : 96));
    }
    header()->setSectionResizeMode(0, QHeaderView::Stretch);
    show_when_empty(this, of_kernels ? tr("Press F5 to see how each kernel spends its time.")
                                     : tr("Press F5 to see what flows through each queue."));

    connect(&run, &LiveRun::updated, this, [this] {
        if (isVisible() && !timer_->isActive())
            timer_->start();
    });
    const auto choose = [this](const QModelIndex &index) {
        emit chosen(index.data(name_role).toString().toStdString());
    };
    connect(this, &QAbstractItemView::clicked, this, choose);
    connect(this, &QAbstractItemView::activated, this, choose);
}

void FigureTable::showEvent(QShowEvent *event)
{
    QTreeView::showEvent(event);
    refresh();
}

void FigureTable::refresh()
{
    std::vector<TableRow> rows;
    if (subject_ == Subject::kernels)
        std::ranges::transform(run_.figures().kernels, std::back_inserter(rows), kernel_row);
    else
        std::ranges::transform(run_.figures().queues, std::back_inserter(rows), queue_row);
    model_->show(std::move(rows));
    // Only a graph with a clock can lose items, and the last two columns count those.
    if (subject_ == Subject::kernels)
        for (const int column : {header()->count() - 2, header()->count() - 1})
            setColumnHidden(column, !run_.figures().has_clock);
}

} // namespace danbi::studio
