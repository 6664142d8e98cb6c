// One page of a queue's items: a row for each, a column for each of its numbers, and who has reserved it.
#pragma once

#include "app/services/debug_client/pause_text.h"
#include "graphs/model/item_layout.h"

#include <QAbstractTableModel>
#include <QColor>

namespace danbi::studio {

struct ItemPage {
    std::vector<graphs::Column> columns;
    std::size_t item_size = 1;
    std::uint64_t first = 0;
    int rows = 0;      // beyond `bytes`, those that a firing is still writing
    std::string bytes; // of the committed ones
    std::vector<debug_client::Claim> claims;

    // Empty if it is not committed.
    std::string_view item(int row) const;
};

QColor claim_colour(debug_client::Claim::Kind kind);

class ItemModel : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    const ItemPage &page() const { return page_; }
    void set_page(ItemPage page);

    int rowCount(const QModelIndex &parent = {}) const override;
    int columnCount(const QModelIndex &parent = {}) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    QVariant data(const QModelIndex &index, int role) const override;

private:
    bool is_claim_column(int column) const { return column == columnCount() - 1; }

    ItemPage page_;
};

} // namespace danbi::studio
