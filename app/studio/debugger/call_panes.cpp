#include "app/studio/debugger/call_panes.h"

#include "app/studio/canvas/theme.h"
#include "app/studio/debugger/debugger.h"
#include "app/studio/debugger/item_model.h"
#include "app/studio/debugger/line_debugger.h"
#include "app/studio/document/strings.h"
#include "app/studio/panels/widgets/labels.h"
#include "graphs/analysis/plan.h"

#include <QFileInfo>
#include <QHeaderView>
#include <QLabel>
#include <QTreeWidget>

namespace danbi::studio {
namespace {

using WindowUse = runtime::CallWindow::Use;

constexpr int parts_role = Qt::UserRole;

QTreeWidget *call_list(const QString &name, const QStringList &columns, bool is_tree)
{
    auto *list = new QTreeWidget;
    list->setAccessibleName(name);
    list->setHeaderLabels(columns);
    lay_flat(list);
    list->setRootIsDecorated(is_tree);
    list->setIndentation(14);
    list->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    return list;
}

QString window_summary(const launch::ItemWindow &window)
{
    const QString range = window.count == 0   ? QObject::tr("nothing")
                          : window.count == 1 ? QObject::tr("item %1").arg(window.first)
                                              : QObject::tr("items %1 to %2")
                                                    .arg(window.first)
                                                    .arg(window.first + std::int64_t(window.count) - 1);
    if (window.use != WindowUse::pops)
        return (window.use == WindowUse::pushes ? QObject::tr("pushes %1") : QObject::tr("has popped %1"))
            .arg(range);
    return window.shown > window.count ? QObject::tr("pops %1, peeks to %2")
                                             .arg(range)
                                             .arg(window.first + std::int64_t(window.shown) - 1)
                                       : QObject::tr("pops %1").arg(range);
}

void add_items(QTreeWidgetItem *parent, const launch::ItemWindow &window, const graphs::Plan &plan)
{
    using enum debug_client::Claim::Kind;
    constexpr std::uint64_t most_rows = 4096;
    const auto queue =
        std::ranges::find(plan.queues, graphs::PortRef::parse(window.to), &graphs::PlanQueue::to);
    if (queue == plan.queues.end())
        return;
    const std::size_t size = graphs::item_size(queue->type, plan.records).value_or(1);
    const std::uint64_t rows = std::min<std::uint64_t>(window.bytes.size() / size, most_rows);
    for (std::uint64_t i = 0; i < rows; ++i) {
        const std::string_view item = std::string_view(window.bytes).substr(i * size, size);
        auto *row = new QTreeWidgetItem(parent, {QString::number(window.first + std::int64_t(i)),
                                                 qt(graphs::item_text(queue->type, plan.records, item))});
        if (window.use != WindowUse::has_popped)
            row->setBackground(1, claim_colour(window.use == WindowUse::pushes ? pushed
                                               : i < window.count              ? popped
                                                                               : peeked));
        row->setToolTip(1, plain_tooltip(row->text(1)));
    }
    if (const std::uint64_t all = std::max(window.shown, window.count); rows < all)
        new QTreeWidgetItem(parent, {"…", QObject::tr("and %L1 more").arg(all - rows)});
}

} // namespace

CallPanes::CallPanes(LineDebugger &lines, const Debugger &debugger)
    : lines_(lines),
      debugger_(debugger),
      stack_(call_list(tr("Stack"), {tr("Function"), tr("Line")}, false)),
      variables_(call_list(tr("Variables"), {tr("Variable"), tr("Value")}, true)),
      windows_(call_list(tr("Open windows"), {tr("Window"), tr("Items")}, true)),
      no_variables_(show_when_empty(variables_, {}))
{
    setFocusProxy(variables_);
    for (QWidget *pane : {stack_, variables_, windows_})
        addWidget(pane);
    setChildrenCollapsible(false);
    setSizes({2800, 3500, 3700}); // only their ratios count
    show_when_empty(windows_, tr("No window is open."));

    connect(stack_, &QTreeWidget::currentItemChanged, this, [this] {
        ask_for_variables();
        emit frame_chosen(stack_->currentIndex().row());
    });
    connect(stack_, &QTreeWidget::itemClicked, this,
            [this] { emit frame_chosen(stack_->currentIndex().row()); });
    connect(variables_, &QTreeWidget::itemExpanded, this, &CallPanes::ask_for_parts);
    connect(&lines, &LineDebugger::stopped, this, &CallPanes::show_stop);
    connect(ThemeEvents::instance(), &ThemeEvents::changed, this, &CallPanes::show_windows);
}

void CallPanes::show_stop()
{
    {
        const QSignalBlocker quiet(stack_);
        stack_->clear();
        for (const launch::Frame &frame : lines_.stop()->stack) {
            const QString place = QFileInfo(qt(frame.file)).fileName() + ':' + QString::number(frame.line);
            auto *row = new QTreeWidgetItem(stack_, {qt(frame.function).remove("danbi_prototypes::"), place});
            row->setToolTip(1, plain_tooltip(qt(frame.file)));
        }
        stack_->setCurrentItem(stack_->topLevelItem(0));
    }
    show_windows();
    ask_for_variables();
}

void CallPanes::show_windows()
{
    constexpr int most_unfolded = 16;
    QSet<QString> unfolded;
    for (int i = 0; i < windows_->topLevelItemCount(); ++i)
        if (const QTreeWidgetItem *row = windows_->topLevelItem(i); row->isExpanded())
            unfolded << row->text(0);
    windows_->clear();
    const debug_client::LineStop *stop = lines_.stop();
    if (!stop || !stop->call || !debugger_.plan())
        return;
    for (const launch::ItemWindow &window : stop->call->windows) {
        auto *row =
            new QTreeWidgetItem(windows_, {(window.use == WindowUse::pushes ? "→ " : "") + qt(window.to),
                                           window_summary(window)});
        add_items(row, window, *debugger_.plan());
        row->setExpanded(row->childCount() <= most_unfolded || unfolded.contains(row->text(0)));
    }
}

void CallPanes::ask_for_variables()
{
    const int frame = stack_->currentIndex().row(), listing = ++listings_;
    debug_client::LineStepper *stepper = lines_.stepper();
    no_variables_->setText(lines_.is_in_firing()
                               ? QString()
                               : tr("The run has ended. Debug > Run in the Debugger stops at the crash, in "
                                    "the very firing and with its variables."));
    if (!stepper || frame < 0 || frame >= std::ssize(stepper->stop().stack))
        return variables_->clear();
    stepper->read_variables(stepper->stop().stack[frame], [this, listing](const auto &variables) {
        if (listing == listings_)
            show_variables(variables_->invisibleRootItem(), variables);
    });
}

void CallPanes::ask_for_parts(QTreeWidgetItem *item)
{
    debug_client::LineStepper *stepper = lines_.stepper();
    const std::string id = item->data(0, parts_role).toString().toStdString();
    if (!stepper || id.empty())
        return;
    stepper->read_parts(id, [this, row = QPersistentModelIndex(variables_->indexFromItem(item)),
                             listing = listings_](const auto &parts) {
        if (listing == listings_ && row.isValid())
            show_variables(variables_->itemFromIndex(row), parts);
    });
}

// Rows are reused, so that what is unfolded stays so from step to step, and a changed value stands out.
void CallPanes::show_variables(QTreeWidgetItem *parent, const std::vector<debug_client::Variable> &variables)
{
    int place = 0;
    for (const debug_client::Variable &variable : variables) {
        int same = place;
        while (same < parent->childCount() && parent->child(same)->text(0) != qt(variable.name))
            ++same;
        const bool is_new = same == parent->childCount();
        for (; !is_new && same > place; --same)
            delete parent->child(place);
        if (is_new)
            parent->insertChild(place, new QTreeWidgetItem({qt(variable.name)}));
        QTreeWidgetItem *row = parent->child(place++);

        QFont font = variables_->font();
        font.setBold(!is_new && row->text(1) != qt(variable.value));
        row->setFont(1, font);
        row->setText(1, qt(variable.value));
        for (const int column : {0, 1})
            row->setToolTip(column,
                            plain_tooltip(qt(variable.type + ' ' + variable.name + " = " + variable.value)));
        row->setData(0, parts_role, qt(variable.id));
        row->setChildIndicatorPolicy(variable.id.empty() ? QTreeWidgetItem::DontShowIndicator
                                                         : QTreeWidgetItem::ShowIndicator);
        if (variable.id.empty() || !row->isExpanded())
            qDeleteAll(row->takeChildren());
        else
            ask_for_parts(row);
    }
    while (parent->childCount() > place)
        delete parent->child(place);
}

} // namespace danbi::studio
