#include "app/studio/debugger/debug_panel.h"

#include "app/services/debug_client/parsing.h"
#include "app/studio/canvas/theme.h"
#include "app/studio/debugger/breakpoint_table.h"
#include "app/studio/debugger/call_panes.h"
#include "app/studio/debugger/debugger.h"
#include "app/studio/debugger/items_pane.h"
#include "app/studio/debugger/line_debugger.h"
#include "app/studio/document/strings.h"
#include "app/studio/panels/widgets/labels.h"

#include <QHeaderView>
#include <QLabel>
#include <QSplitter>
#include <QStackedWidget>

namespace danbi::studio {

DebugPanel::DebugPanel(Debugger &debugger, LineDebugger &lines)
    : debugger_(debugger),
      lines_(lines),
      pages_(new QStackedWidget),
      message_(elided_label({})),
      firings_(new QTreeWidget),
      items_(new ItemsPane(debugger)),
      breakpoints_(new BreakpointTable(lines.breakpoints()))
{
    setAccessibleName(tr("Debug"));
    message_->setAccessibleName(tr("Pause"));
    message_->setContentsMargins(4, 2, 4, 2);
    firings_->setAccessibleName(tr("Firings in flight"));
    firings_->setHeaderLabels({tr("Firing"), tr("Ticket"), tr("State")});
    firings_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    lay_flat(firings_);
    show_when_empty(firings_, tr("Firings that a pause catches halfway are listed here."));

    const auto side_by_side = [](QWidget *left, QWidget *right, const QList<int> &ratio) {
        auto *splitter = new QSplitter;
        splitter->addWidget(left);
        splitter->addWidget(right);
        splitter->setChildrenCollapsible(false);
        splitter->setSizes(ratio);
        return splitter;
    };
    auto *call = new CallPanes(lines, debugger);
    pages_->addWidget(side_by_side(firings_, items_, {3500, 3900}));
    pages_->addWidget(call);
    QSplitter *panes = side_by_side(pages_, breakpoints_, {7800, 2200});
    vbox(this, {message_, {panes, 1}}, {8, 2, 8, 0}, 2);

    const auto choose = [this](const QTreeWidgetItem *item) {
        emit firing_chosen(item->data(0, Qt::UserRole).toString().toStdString());
    };
    connect(firings_, &QTreeWidget::itemClicked, this, choose);
    connect(firings_, &QTreeWidget::itemActivated, this, choose);
    connect(breakpoints_, &BreakpointTable::chosen, this, &DebugPanel::breakpoint_chosen);
    connect(breakpoints_, &BreakpointTable::line_chosen, this, &DebugPanel::line_chosen);
    connect(call, &CallPanes::frame_chosen, this, &DebugPanel::frame_chosen);
    connect(&lines, &LineDebugger::changed, this, &DebugPanel::show_message);
    connect(&debugger, &Debugger::changed, this, &DebugPanel::show_message);
    connect(&debugger, &Debugger::pause_changed, this, &DebugPanel::show_firings);
    connect(ThemeEvents::instance(), &ThemeEvents::changed, this, &DebugPanel::show_message);
    show_message();
}

void DebugPanel::show_breakpoints(BreakpointList *list)
{
    breakpoints_->set_list(list);
}

void DebugPanel::show_queue(const std::string &input, std::optional<std::uint64_t> item)
{
    items_->show_queue(input, item);
}

void DebugPanel::show_message()
{
    const Theme &theme = Theme::current();
    const launch::Paused *pause = debugger_.pause();
    const debug_client::LineStop *stop = lines_.stop();
    // A step that waits in a pause is waiting for the user, who then needs to see that pause.
    const bool shows_call = stop && !(lines_.is_waiting() && pause);
    pages_->setCurrentIndex(shows_call ? 1 : 0);
    setFocusProxy(shows_call ? pages_->currentWidget() : firings_);
    if (shows_call)
        message_->setText(lines_.message());
    else if (debugger_.is_waiting())
        message_->setText(pause ? tr("Stepping…") : tr("Pausing…"));
    else if (pause)
        message_->setText(qt(debug_client::capitalised(pause->message)).simplified());
    else if (debugger_.is_live() && !lines_.fault().isEmpty())
        message_->setText(lines_.fault());
    else
        message_->setText(debugger_.is_live() ? tr("Running. F6 pauses.")
                                              : tr("F6 starts the graph paused. F10 then steps a firing, and "
                                                   "F11 a queue operation."));
    message_->setToolTip(plain_tooltip(message_->text()));
    const bool is_blocked = pause && pause->reason == launch::Paused::Reason::blocked;
    const bool has_crashed = stop && stop->reason == debug_client::LineStop::Reason::crash;
    set_text_color(message_, has_crashed                 ? theme.error
                             : is_blocked && !shows_call ? theme.warning
                             : pause || stop             ? theme.text
                                                         : theme.muted_text);
}

void DebugPanel::show_firings()
{
    firings_->clear();
    if (!debugger_.pause())
        return;
    for (const launch::Firing &firing : debugger_.pause()->firings) {
        auto *item =
            new QTreeWidgetItem(firings_, {qt(firing.kernel + ' ' + debug_client::number_text(firing)),
                                           firing.ticket ? QString::number(*firing.ticket) : "",
                                           qt(debug_client::wait_text(firing))});
        item->setData(0, Qt::UserRole, qt(firing.kernel));
        const QString details =
            item->text(2) + '\n' + qt(debug_client::windows_text(firing)).replace("; ", "\n");
        for (int column = 0; column < firings_->columnCount(); ++column)
            item->setToolTip(column, plain_tooltip(details.trimmed()));
    }
}

} // namespace danbi::studio
