#include "app/studio/debugger/breakpoint_table.h"

#include "app/services/debug_client/parsing.h"
#include "app/studio/debugger/breakpoint_list.h"
#include "app/studio/debugger/dialogs.h"
#include "app/studio/document/strings.h"
#include "app/studio/panels/look/icons.h"
#include "app/studio/panels/widgets/labels.h"
#include "graphs/analysis/plan.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QMenu>

namespace danbi::studio {
namespace {

using Entry = BreakpointList::Entry;

constexpr int id_role = Qt::UserRole, target_role = Qt::UserRole + 1;

} // namespace

BreakpointTable::BreakpointTable()
{
    setAccessibleName(tr("Breakpoints"));
    setHeaderLabels({tr("Breakpoint"), tr("Hits")});
    lay_flat(this);
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(0, QHeaderView::Stretch);
    header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    show_when_empty(this, tr("Select a kernel or a queue, and press F9."));

    connect(this, &QTreeWidget::itemChanged, this, [this](const QTreeWidgetItem *item) {
        list_->change_one(item->data(0, id_role).toULongLong(),
                          [item](Entry &entry) { entry.enabled = item->checkState(0) == Qt::Checked; });
    });
    connect(this, &QTreeWidget::itemClicked, this, [this](const QTreeWidgetItem *item) {
        emit chosen(item->data(0, target_role).toString().toStdString());
        setFocus(); // the diagram has taken it, where Delete would remove the queue itself
    });
    connect(this, &QTreeWidget::itemDoubleClicked, this, &BreakpointTable::edit_current,
            Qt::QueuedConnection);
}

void BreakpointTable::set_list(BreakpointList *list)
{
    if (list_)
        list_->disconnect(this);
    list_ = list;
    if (list)
        connect(list, &BreakpointList::changed, this, &BreakpointTable::refresh);
    refresh();
}

// Rows are reused, since this may be called from within a click on one.
void BreakpointTable::refresh()
{
    const QSignalBlocker quiet(this);
    const int count = list_ ? static_cast<int>(list_->entries().size()) : 0;
    while (topLevelItemCount() > count)
        delete topLevelItem(count);
    for (int row = 0; row < count; ++row) {
        const Entry &entry = list_->entries()[row];
        const std::string fault = list_->fault_of(entry);
        QTreeWidgetItem *item = row < topLevelItemCount() ? topLevelItem(row) : new QTreeWidgetItem(this);
        item->setText(0, qt(entry.breakpoint.text()));
        item->setText(1, QString::number(entry.hits));
        item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
        item->setCheckState(0, entry.enabled ? Qt::Checked : Qt::Unchecked);
        item->setIcon(0, fault.empty() ? QIcon() : icon("warning"));
        item->setToolTip(0,
                         plain_tooltip(fault.empty() ? item->text(0) : qt(debug_client::capitalised(fault))));
        item->setData(0, id_role, qulonglong{entry.id});
        item->setData(0, target_role, qt(entry.breakpoint.target));
    }
}

std::uint64_t BreakpointTable::current_id() const
{
    return currentItem() ? currentItem()->data(0, id_role).toULongLong() : 0;
}

void BreakpointTable::edit_current()
{
    const std::uint64_t id = current_id();
    const QPointer<BreakpointList> list = list_;
    if (id == 0 || !list->plan())
        return;
    const debug_client::Breakpoint old = std::ranges::find(list->entries(), id, &Entry::id)->breakpoint;
    const Subject subject{old.is_at_a_kernel() ? Subject::Kind::kernel : Subject::Kind::queue, old.target};
    if (const auto edited = ask_for_breakpoint(this, *list->plan(), subject, old.trigger); edited && list)
        list->change_one(id, [&](Entry &entry) { entry = {id, *edited}; });
}

void BreakpointTable::remove_current()
{
    if (const std::uint64_t id = current_id())
        list_->remove_if([id](const Entry &entry) { return entry.id == id; });
}

void BreakpointTable::keyPressEvent(QKeyEvent *event)
{
    if (event->matches(QKeySequence::Delete))
        remove_current();
    else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        edit_current();
    else
        QTreeWidget::keyPressEvent(event);
}

void BreakpointTable::contextMenuEvent(QContextMenuEvent *event)
{
    if (!currentItem())
        return;
    auto *menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(tr("&Edit…"), this, &BreakpointTable::edit_current);
    menu->addAction(tr("&Remove"), this, &BreakpointTable::remove_current);
    menu->popup(event->globalPos());
}

} // namespace danbi::studio
