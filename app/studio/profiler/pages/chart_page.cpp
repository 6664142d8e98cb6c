// The cells of the last column are drawn with the plot's own strokes.
#include "app/studio/profiler/pages/chart_page.h"

#include "app/studio/panels/plot/plot.h"
#include "app/studio/panels/widgets/labels.h"
#include "app/studio/profiler/model/profile.h"
#include "app/studio/profiler/pages/sorted_row.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QPainter>
#include <QStyledItemDelegate>

namespace danbi::studio {
namespace {

constexpr int row_height = 28, figure_width = 80, widest_title = 280;
constexpr int row_role = Qt::UserRole;

QRectF chart_area(const QRect &cell)
{
    return QRectF(cell).adjusted(20, 4, -8, -3);
}

std::size_t row_of(const QModelIndex &index)
{
    return index.siblingAtColumn(0).data(row_role).toULongLong();
}

} // namespace

class ChartPage::Delegate : public QStyledItemDelegate {
public:
    explicit Delegate(ChartPage &page) : QStyledItemDelegate(&page), page_(page) {}

    QSize sizeHint(const QStyleOptionViewItem &, const QModelIndex &) const override
    {
        return {0, row_height};
    }

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        painter->save();
        painter->fillRect(option.rect, option.palette.window()); // a highlight would hide its colours
        const Chart chart = page_.chart_of(row_of(index));
        painter->fillRect(chart_area(option.rect), option.palette.base());
        draw_trace(*painter, {chart_area(option.rect), chart.x_range->drawable(), chart.y_range->drawable()},
                   chart.traces.front(), chart.style, trace_pen(0));
        painter->restore();
    }

private:
    const ChartPage &page_;
};

ChartPage::ChartPage(Profile &profile, const QString &name, const QStringList &titles)
    : ProfilePage(profile, name), table_(new QTreeWidget), plot_(new Plot)
{
    table_->setAccessibleName(name);
    table_->setHeaderLabels(titles + QStringList{QString()});
    table_->setItemDelegateForColumn(int(titles.size()), new Delegate(*this));
    lay_flat(table_);
    table_->header()->setStretchLastSection(true);
    table_->header()->setDefaultSectionSize(figure_width);
    table_->header()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    table_->headerItem()->setData(0, Qt::TextAlignmentRole, (Qt::AlignLeft | Qt::AlignVCenter).toInt());
    table_->header()->setSortIndicator(-1, Qt::AscendingOrder); // the file's order
    table_->setSortingEnabled(true);
    plot_->setAccessibleName(tr("%1, plot").arg(name));
    plot_->setMinimumWidth(200);
    auto *contents = new QWidget;
    hbox(contents, {{table_, 3}, {plot_, 2}}, {0, 0, 0, 2}, 10);
    contents->setFocusProxy(table_);
    set_contents(contents);

    const auto choose = [this](const QModelIndex &index) {
        emit profile_.chosen(std::string(names_[row_of(index)]));
    };
    connect(table_, &QAbstractItemView::clicked, this, choose);
    connect(table_, &QAbstractItemView::activated, this, choose);
}

void ChartPage::show_rows(const std::vector<Row> &rows)
{
    if (!std::ranges::equal(names_, rows, {}, {}, &Row::name)) {
        table_->clear();
        names_.clear();
        int widest = figure_width;
        for (const Row &row : rows) {
            auto *item = new SortedRow(QStringList{row.title});
            item->setData(0, row_role, qulonglong{names_.size()});
            item->setSizeHint(0, {0, row_height});
            names_.push_back(row.name);
            table_->addTopLevelItem(item);
            widest = std::max(widest, fontMetrics().horizontalAdvance(row.title) + 20);
        }
        table_->setColumnWidth(0, std::min(widest, widest_title));
    }
    // They are listed first, since a new figure may move its row.
    for (QTreeWidgetItem *item : table_->findItems({}, Qt::MatchContains)) {
        const Row &row = rows[item->data(0, row_role).toULongLong()];
        int column = 0;
        for (const Figure &figure : row.figures)
            static_cast<SortedRow *>(item)->set_number(++column, figure.text, figure.number);
        const bool is_selected = profile_.is_selected(row.name);
        if (is_selected && table_->selectedItems().isEmpty())
            table_->scrollToItem(item);
        item->setSelected(is_selected);
    }
    table_->viewport()->update();
    const QTreeWidgetItem *chosen = table_->selectedItems().value(0, table_->topLevelItem(0));
    Chart chart;
    if (chosen) {
        chart = chart_of(chosen->data(0, row_role).toULongLong());
        chart.traces.front().name = chosen->text(0);
    }
    plot_->present(std::move(chart));
}

} // namespace danbi::studio
