// Hands the last column's heading and cells to the page to paint.
#include "app/studio/profiler/pages/chart_page.h"

#include "app/studio/panels/widgets/labels.h"
#include "app/studio/profiler/model/profile.h"
#include "app/studio/profiler/pages/sorted_row.h"

#include <QHeaderView>
#include <QHelpEvent>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QToolTip>

namespace danbi::studio {
namespace {

constexpr int row_height = 34, figure_width = 92, widest_title = 280;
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

class ChartPage::Header : public QHeaderView {
public:
    explicit Header(const ChartPage &page) : QHeaderView(Qt::Horizontal), page_(page) {}

protected:
    void paintSection(QPainter *painter, const QRect &rect, int column) const override
    {
        painter->save(); // it leaves a clip behind
        QHeaderView::paintSection(painter, rect, column);
        painter->restore();
        if (column == count() - 1)
            page_.paint_axis(*painter, chart_area(rect));
    }

private:
    const ChartPage &page_;
};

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
        page_.paint_chart(*painter, chart_area(option.rect), row_of(index));
        painter->restore();
    }

    bool helpEvent(QHelpEvent *event, QAbstractItemView *view, const QStyleOptionViewItem &option,
                   const QModelIndex &index) override
    {
        const QRectF area = chart_area(option.rect);
        const double across = (event->x() - area.left()) / area.width();
        const QString text = across >= 0 && across < 1 ? page_.describe(row_of(index), across) : QString();
        QToolTip::showText(event->globalPos(), plain_tooltip(text), view);
        return true;
    }

private:
    const ChartPage &page_;
};

ChartPage::ChartPage(Profile &profile, const QString &name, const QStringList &titles)
    : ProfilePage(profile, name), table_(new QTreeWidget)
{
    table_->setAccessibleName(name);
    table_->setHeader(new Header(*this));
    table_->setHeaderLabels(titles + QStringList{QString()});
    table_->setItemDelegateForColumn(int(titles.size()), new Delegate(*this));
    lay_flat(table_);
    table_->header()->setStretchLastSection(true);
    table_->header()->setDefaultSectionSize(figure_width);
    table_->header()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    table_->headerItem()->setData(0, Qt::TextAlignmentRole, (Qt::AlignLeft | Qt::AlignVCenter).toInt());
    table_->header()->setSortIndicator(-1, Qt::AscendingOrder); // the file's order
    table_->setSortingEnabled(true);
    set_contents(table_);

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
    table_->header()->viewport()->update();
}

} // namespace danbi::studio
