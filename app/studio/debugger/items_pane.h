// What one queue holds in a pause, a page at a time, as a table or a plot.
#pragma once

#include "app/studio/debugger/item_model.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QScrollBar;
class QStackedLayout;
class QToolButton;
class QTreeView;

namespace danbi::studio {

class Debugger;
class Plot;

class ItemsPane : public QWidget {
public:
    explicit ItemsPane(Debugger &debugger);

    void show_queue(const std::string &input, std::optional<std::uint64_t> item = {});

private:
    void follow_pause();
    void turn_to(std::uint64_t skipped);
    void show_items(const launch::Items &items);
    void show_page(ItemPage page, const QString &hint_if_empty = {});

    Debugger &debugger_;
    ItemModel *model_;
    QComboBox *queue_;
    QLabel *count_;
    QScrollBar *pages_;
    QToolButton *as_plot_;
    QTreeView *table_;
    Plot *plot_;
    QLabel *hint_ = nullptr;
    QStackedLayout *views_;
    QString wanted_;            // the queue that the user chose last
    std::uint64_t skipped_ = 0; // items between the head of the queue and the page
    std::uint64_t page_length_ = 1;
    std::optional<std::uint64_t> sought_; // the item to select when its page comes
    ItemPage awaited_;                    // all but its bytes
};

} // namespace danbi::studio
