// A row of a table that sorts by what its cells mean, and not by their text.
#pragma once

#include <QTreeWidget>

namespace danbi::studio {

class SortedRow : public QTreeWidgetItem {
public:
    using QTreeWidgetItem::QTreeWidgetItem;

    void set_number(int column, const QString &text, double number)
    {
        setText(column, text);
        setData(column, number_role, number);
        setData(column, Qt::TextAlignmentRole, (Qt::AlignRight | Qt::AlignVCenter).toInt());
    }

    bool operator<(const QTreeWidgetItem &other) const override
    {
        const int column = treeWidget()->sortColumn();
        const QVariant number = data(column, number_role);
        return number.isValid() ? number.toDouble() < other.data(column, number_role).toDouble()
                                : QTreeWidgetItem::operator<(other);
    }

private:
    static constexpr int number_role = Qt::UserRole + 1;
};

} // namespace danbi::studio
