#include "app/studio/debugger/item_model.h"

#include "app/studio/canvas/theme.h"
#include "app/studio/document/strings.h"

namespace danbi::studio {

std::string_view ItemPage::item(int row) const
{
    const std::size_t start = row * item_size;
    return start + item_size <= bytes.size() ? std::string_view(bytes).substr(start, item_size) : "";
}

QColor claim_colour(debug_client::Claim::Kind kind)
{
    using enum debug_client::Claim::Kind;
    const Theme &theme = Theme::current();
    return with_alpha(kind == popped ? theme.working : kind == peeked ? theme.ticket : theme.feedback, 0.24);
}

void ItemModel::set_page(ItemPage page)
{
    beginResetModel();
    page_ = std::move(page);
    endResetModel();
}

int ItemModel::rowCount(const QModelIndex &parent) const
{
    return parent.isValid() ? 0 : page_.rows;
}

int ItemModel::columnCount(const QModelIndex &) const
{
    return page_.rows == 0 ? 0 : static_cast<int>(page_.columns.size()) + 2;
}

QVariant ItemModel::headerData(int section, Qt::Orientation, int role) const
{
    if (role == Qt::TextAlignmentRole)
        return (Qt::AlignVCenter | Qt::AlignRight).toInt();
    if (role != Qt::DisplayRole || section >= columnCount())
        return {};
    if (section == 0)
        return tr("Item");
    return is_claim_column(section) ? tr("Reservation") : qt(page_.columns[section - 1].name);
}

QVariant ItemModel::data(const QModelIndex &index, int role) const
{
    const std::uint64_t number = page_.first + index.row();
    switch (role) {
    case Qt::DisplayRole:
        if (index.column() == 0)
            return QString::number(number);
        if (is_claim_column(index.column()))
            return qt(debug_client::claims_text(page_.claims, number));
        if (const std::string_view item = page_.item(index.row()); !item.empty())
            return qt(page_.columns[index.column() - 1].text_in(item));
        return "–";
    case Qt::BackgroundRole:
        for (const debug_client::Claim &claim : page_.claims)
            if (claim.covers(number))
                return claim_colour(claim.kind);
        return {};
    case Qt::ForegroundRole:
        return index.column() == 0 ? Theme::current().muted_text : QVariant();
    case Qt::TextAlignmentRole:
        return headerData(index.column(), Qt::Horizontal, role);
    default:
        return {};
    }
}

} // namespace danbi::studio
