// Keeps the tiles in a grid that scrolls when they no longer fit.
#include "app/studio/viewers/views_panel.h"

#include "app/studio/panels/widgets/labels.h"
#include "app/studio/viewers/view_tile.h"

#include <QGridLayout>
#include <QLabel>
#include <QScrollBar>

namespace danbi::studio {
namespace {

constexpr QSize window_size(860, 520);

// Gives the rows that make the tiles largest, for plots that are about twice as wide as they are tall.
int rows_for(int tiles, QSize room)
{
    constexpr int least_height = 190;
    int best = 1, best_size = 0;
    for (int rows = 1; rows <= tiles && (rows == 1 || room.height() / rows >= least_height); ++rows) {
        const int columns = (tiles + rows - 1) / rows;
        if (const int size = std::min(room.width() / columns / 2, room.height() / rows); size > best_size) {
            best = rows;
            best_size = size;
        }
    }
    return best;
}

} // namespace

ViewsPanel::ViewsPanel()
    : scroll_(scrolled(new QWidget)), grid_(new QGridLayout(scroll_->widget())), hint_(paragraph({}))
{
    grid_->setContentsMargins({});
    grid_->setSpacing(0);
    hint_->setAlignment(Qt::AlignCenter);
    vbox(this, {scroll_});
    setAccessibleName(QWidget::tr("Views"));
    arrange();
}

ViewTile &ViewsPanel::add(ViewSpec spec)
{
    auto *tile = new ViewTile(std::move(spec));
    tiles_ << tile;
    tile->setParent(scroll_->widget());
    tile->show();
    connect(tile, &ViewTile::move_requested, this, [this, tile] { move(*tile); });
    connect(&tile->view(), &View::picked, this, &ViewsPanel::parameter_picked);
    arrange();
    return *tile;
}

void ViewsPanel::remove(ViewTile &tile)
{
    tiles_.removeOne(&tile);
    tile.hide();
    tile.deleteLater();
    arrange();
}

void ViewsPanel::reveal(ViewTile &tile)
{
    if (tile.isWindow()) {
        tile.raise();
        return;
    }
    // A new tile would get its place only later.
    scroll_->widget()->resize(scroll_->widget()->size().expandedTo(grid_->minimumSize()));
    grid_->activate();
    scroll_->horizontalScrollBar()->setValue(tile.x());
}

void ViewsPanel::move(ViewTile &tile)
{
    const bool leaves = !tile.isWindow();
    grid_->removeWidget(&tile);
    tile.setWindowFlag(Qt::Window, leaves);
    if (leaves)
        tile.resize(window_size);
    tile.show();
    arrange();
}

void ViewsPanel::resizeEvent(QResizeEvent *)
{
    if (rows_for(static_cast<int>(std::ranges::count(tiles_, false, &QWidget::isWindow)), size()) != rows_)
        arrange();
}

// Columns are filled first, so that a spectrum stands above the waterfall that follows it.
void ViewsPanel::arrange()
{
    QList<QWidget *> inside(tiles_.begin(), tiles_.end());
    inside.removeIf([](const QWidget *tile) { return tile->isWindow(); });
    const int count = static_cast<int>(inside.size());
    rows_ = rows_for(count, size());
    while (const QLayoutItem *item = grid_->takeAt(0))
        delete item;
    // The last column may have fewer tiles, which share its height.
    const int columns = (count + rows_ - 1) / rows_, in_last = count == 0 ? 1 : count - (columns - 1) * rows_;
    for (int i = 0; i < count; ++i) {
        const int span = i / rows_ == columns - 1 ? rows_ : in_last;
        grid_->addWidget(inside[i], i % rows_ * span, i / rows_, span, 1);
    }
    for (int row = 0; row < grid_->rowCount(); ++row)
        grid_->setRowStretch(row, row < rows_ * in_last ? 1 : 0);
    for (int column = 0; column < grid_->columnCount(); ++column)
        grid_->setColumnStretch(column, column < std::max(columns, 1) ? 1 : 0);
    if (count == 0)
        grid_->addWidget(hint_, 0, 0);
    hint_->setText(
        tiles_.isEmpty()
            ? QWidget::tr("A run draws the kernels of the view pack here. To see what flows through "
                          "any queue, right-click it and choose Probe.")
            : QWidget::tr("Close a view's window to bring it back here."));
    hint_->setVisible(count == 0);
    setFocusProxy(inside.value(0));
}

} // namespace danbi::studio
