#include "app/studio/debugger/breakpoint_table.h"

#include "app/services/debug_client/parsing.h"
#include "app/studio/debugger/breakpoint_list.h"
#include "app/studio/debugger/dialogs.h"
#include "app/studio/debugger/line_breakpoints.h"
#include "app/studio/document/strings.h"
#include "app/studio/panels/look/icons.h"
#include "app/studio/panels/widgets/labels.h"
#include "graphs/analysis/plan.h"

#include <QFileInfo>
#include <QHeaderView>
#include <QKeyEvent>
#include <QMenu>

namespace danbi::studio {
namespace {

using Entry = BreakpointList::Entry;

constexpr int id_role = Qt::UserRole, target_role = Qt::UserRole + 1, line_role = Qt::UserRole + 2;

// Only the breakpoint on a line has one.
int line_of_row(const QTreeWidgetItem *item)
{
    return item ? item->data(0, line_role).toInt() : 0;
}

} // namespace

BreakpointTable::BreakpointTable(LineBreakpoints &lines) : lines_(lines)
{
    setAccessibleName(tr("Breakpoints"));
    setHeaderLabels({tr("Breakpoint"), tr("Hits")});
    lay_flat(this);
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(0, QHeaderView::Stretch);
    header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    show_when_empty(this, tr("Press F9 at a kernel, a queue or a line of code."));

    connect(this, &QTreeWidget::itemChanged, this, [this](const QTreeWidgetItem *item) {
        const std::uint64_t id = item->data(0, id_role).toULongLong();
        const auto switch_it = [item](auto &entry) { entry.enabled = item->checkState(0) == Qt::Checked; };
        line_of_row(item) > 0 ? lines_.change_one(id, switch_it) : list_->change_one(id, switch_it);
    });
    connect(this, &QTreeWidget::itemClicked, this, [this](const QTreeWidgetItem *item) {
        choose(item);
        setFocus(); // the diagram has taken it, where Delete would remove the queue itself
    });
    connect(&lines, &LineBreakpoints::changed, this, &BreakpointTable::refresh);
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
    int count = 0;
    const auto add = [&, this](const auto &entry, const QString &text, const QString &target, int line,
                               const QString &fault) {
        QTreeWidgetItem *item = count < topLevelItemCount() ? topLevelItem(count) : new QTreeWidgetItem(this);
        ++count;
        item->setText(0, text);
        item->setText(1, QString::number(entry.hits));
        item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
        item->setCheckState(0, entry.enabled ? Qt::Checked : Qt::Unchecked);
        item->setIcon(0, fault.isEmpty() ? QIcon() : icon("warning"));
        item->setToolTip(0, plain_tooltip(!fault.isEmpty() ? fault : line > 0 ? target : text));
        item->setData(0, id_role, qulonglong{entry.id});
        item->setData(0, target_role, target);
        item->setData(0, line_role, line);
    };
    if (list_)
        for (const Entry &entry : list_->entries())
            add(entry, qt(entry.breakpoint.text()), qt(entry.breakpoint.target), 0,
                qt(debug_client::capitalised(list_->fault_of(entry))));
    for (const LineBreakpoints::Entry &entry : lines_.entries())
        add(entry, QFileInfo(entry.file).fileName() + ':' + QString::number(entry.line), entry.file,
            entry.line, entry.fault);
    while (topLevelItemCount() > count)
        delete topLevelItem(count);
}

void BreakpointTable::choose(const QTreeWidgetItem *item)
{
    const QString target = item->data(0, target_role).toString();
    if (line_of_row(item) > 0)
        emit line_chosen(target, line_of_row(item));
    else
        emit chosen(target.toStdString());
}

std::uint64_t BreakpointTable::current_id() const
{
    return currentItem() ? currentItem()->data(0, id_role).toULongLong() : 0;
}

void BreakpointTable::edit_current()
{
    if (line_of_row(currentItem()) > 0)
        return choose(currentItem());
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
    const auto is_current = [id = current_id()](const auto &entry) { return entry.id == id; };
    if (line_of_row(currentItem()) > 0)
        lines_.change([&](auto &entries) { std::erase_if(entries, is_current); });
    else if (currentItem())
        list_->remove_if(is_current);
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
    menu->addAction(line_of_row(currentItem()) > 0 ? tr("&Show") : tr("&Edit…"), this,
                    &BreakpointTable::edit_current);
    menu->addAction(tr("&Remove"), this, &BreakpointTable::remove_current);
    menu->popup(event->globalPos());
}

} // namespace danbi::studio
