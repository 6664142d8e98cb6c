// Keeps the tiles in a row that scrolls when they no longer fit.
#include "app/studio/viewers/views_panel.h"

#include "app/studio/panels/widgets/labels.h"
#include "app/studio/viewers/view_tile.h"

#include <QLabel>
#include <QScrollBar>

namespace danbi::studio {
namespace {

constexpr QSize window_size(860, 520);

} // namespace

ViewsPanel::ViewsPanel()
    : scroll_(scrolled(new QWidget)), row_(hbox(scroll_->widget(), {}, {}, 0)), hint_(paragraph({}))
{
    row_->addWidget(hint_, 1);
    hint_->setAlignment(Qt::AlignCenter);
    vbox(this, {scroll_});
    setAccessibleName(QWidget::tr("Views"));
    show_hint_if_empty();
}

ViewTile &ViewsPanel::add(ViewSpec spec)
{
    auto *tile = new ViewTile(std::move(spec));
    tiles_ << tile;
    row_->addWidget(tile, 1);
    tile->show();
    connect(tile, &ViewTile::move_requested, this, [this, tile] { move(*tile); });
    show_hint_if_empty();
    return *tile;
}

void ViewsPanel::remove(ViewTile &tile)
{
    tiles_.removeOne(&tile);
    tile.hide();
    tile.deleteLater();
    show_hint_if_empty();
}

void ViewsPanel::reveal(ViewTile &tile)
{
    if (tile.isWindow()) {
        tile.raise();
        return;
    }
    // A new tile would get its place only later.
    scroll_->widget()->resize(scroll_->widget()->size().expandedTo(row_->minimumSize()));
    row_->activate();
    scroll_->horizontalScrollBar()->setValue(tile.x());
}

void ViewsPanel::move(ViewTile &tile)
{
    const bool leaves = !tile.isWindow();
    row_->removeWidget(&tile);
    tile.setWindowFlag(Qt::Window, leaves);
    if (leaves)
        tile.resize(window_size);
    else
        row_->addWidget(&tile, 1);
    tile.show();
    show_hint_if_empty();
}

void ViewsPanel::show_hint_if_empty()
{
    const auto inside = std::ranges::find(tiles_, false, &QWidget::isWindow);
    hint_->setText(tiles_.isEmpty()
                       ? QWidget::tr("To see what flows through a queue, right-click it and choose "
                                     "Probe, or add a kernel of the view pack.")
                       : QWidget::tr("Close a view's window to bring it back here."));
    hint_->setVisible(inside == tiles_.end());
    setFocusProxy(inside == tiles_.end() ? nullptr : *inside);
}

} // namespace danbi::studio
