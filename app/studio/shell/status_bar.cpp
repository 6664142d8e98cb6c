// Chooses the sentence: a gesture's hint, else a command's outcome, else the run, else what to do next.
#include "app/studio/shell/status_bar.h"

#include "app/studio/canvas/canvas.h"
#include "app/studio/canvas/live/units.h"
#include "app/studio/controllers/controllers.h"
#include "app/studio/document/document.h"
#include "app/studio/document/strings.h"
#include "app/studio/document/unfinished.h"
#include "app/studio/panels/code/text_pane.h"
#include "app/studio/panels/problems_panel.h"
#include "app/studio/panels/widgets/labels.h"
#include "app/studio/shell/docks.h"
#include "app/studio/workspace/graph_page.h"
#include "runtime/src/base/text.h"

#include <QLabel>
#include <QUndoStack>

namespace danbi::studio {
namespace {

constexpr int report_ms = 12'000;

} // namespace

StatusBar::StatusBar(Controllers &controllers, const Docks &docks)
    : controllers_(controllers),
      docks_(docks),
      sentence_(elided_label({})),
      counts_(muted_label({})),
      report_timer_(single_shot(this, report_ms, [this] { report({}); }))
{
    setSizeGripEnabled(false);
    setContentsMargins(10, 2, 10, 3);
    setBackgroundRole(QPalette::Button);
    setAutoFillBackground(true);
    sentence_->setAccessibleName(tr("Status"));
    counts_->setAccessibleName(tr("Counts"));
    addPermanentWidget(sentence_, 1);
    addPermanentWidget(counts_);

    const auto withdraw_report = [this] { report({}); };
    connect(&controllers.runs, &RunController::starting, this, withdraw_report);
    connect(&controllers.runs.session(), &RunSession::pause_changed, this, withdraw_report);
    connect(&controllers.debugging.lines().debugger(), &LineDebugger::changed, this, &StatusBar::refresh);
    connect(&controllers.debugging.lines().debugger(), &LineDebugger::stopped, this, withdraw_report);
    connect(&controllers.runs, &RunController::refused, this, &StatusBar::report);
    connect(&controllers.files, &FileCommands::refused, this, &StatusBar::report);
    connect(&controllers.files, &FileCommands::reported, this, &StatusBar::report);
    connect(&controllers.navigator, &Navigator::reported, this, &StatusBar::report);
    connect(&controllers.debugging, &DebugController::reported, this, &StatusBar::report);
    connect(&controllers.recovery, &Recovery::failed, this, &StatusBar::report);
    connect(&controllers.workspace, &Workspace::page_added, this, &StatusBar::follow);
    connect(&controllers.workspace, &Workspace::current_changed, this, &StatusBar::refresh);
    connect(&controllers.runs.live(), &LiveRun::updated, this, &StatusBar::refresh);
    connect(&controllers.runs.session(), &RunSession::state_changed, this, &StatusBar::refresh);
    connect(&controllers.runs, &RunController::ended, this, &StatusBar::refresh);
    connect(&docks, &Docks::problems_changed, this, &StatusBar::refresh);
    refresh();
}

void StatusBar::follow(Page *page)
{
    const auto *graph = qobject_cast<GraphPage *>(page);
    if (!graph) {
        connect(&page->text_pane()->editor(), &CodeEditor::cursorPositionChanged, this, &StatusBar::refresh);
        return;
    }
    connect(&graph->canvas(), &Canvas::zoom_changed, this, &StatusBar::refresh);
    connect(&graph->canvas(), &Canvas::hint_changed, this, [this](const QString &hint) {
        hint_ = hint;
        refresh();
    });
    connect(&graph->document().undo_stack(), &QUndoStack::indexChanged, this, [this] { report({}); });
}

void StatusBar::report(const QString &message)
{
    report_ = message;
    if (!message.isEmpty())
        report_timer_->start();
    refresh();
}

void StatusBar::refresh()
{
    sentence_->setText(sentence());
    sentence_->setToolTip(plain_tooltip(sentence_->text()));
    counts_->setText(counts());
}

QString StatusBar::sentence() const
{
    GraphPage *graph = controllers_.workspace.current_graph();
    const RunController &runs = controllers_.runs;
    if (!hint_.isEmpty() && graph == controllers_.workspace.current_page())
        return hint_;
    if (!report_.isEmpty())
        return report_;
    if (graph && runs.live_for(*graph))
        return run_sentence();
    if (runs.graph() && runs.session().state() != RunSession::State::idle)
        return tr("%1 is running in its own tab.").arg(runs.graph()->title());
    if (!graph)
        return tr("Open an example, or start a new graph.");
    if (is_only_unfinished(graph->document().checked().problems))
        return tr("Connect the open ports and fill in what is required. Then press F5 to run.");
    if (!graph->document().checked().plan)
        return tr("Click a problem to go to it.");
    return graph->document().graph().kernels.empty() ? tr("Add a kernel to begin.") : tr("Press F5 to run.");
}

QString StatusBar::run_sentence() const
{
    using enum RunSession::State;
    using Outcome = RunSession::Outcome;
    const RunController &runs = controllers_.runs;
    QString finding = runs.live().sentence();
    if (const auto &replay = runs.live().replay())
        return runs.live().baseline() ? replay->caption : (replay->caption + ' ' + finding).trimmed();
    const QString time = format_duration(runs.live().seconds());
    switch (runs.session().state()) {
    case building:
        return tr("Building…");
    case running:
        if (const LineDebugger &lines = controllers_.debugging.lines().debugger(); lines.is_in_firing())
            return lines.message();
        return finding.isEmpty() ? tr("Running.") : finding;
    case stopping:
        return tr("Stopping: the sources have ended and the queues drain. Cancel does not wait for that.");
    case cancelling:
        return tr("Cancelling. A kernel that does not return is killed in a moment.");
    case idle:
        break;
    }
    if (!runs.outcome())
        return finding;
    switch (*runs.outcome()) {
    case Outcome::finished:
        return tr("Finished in %1. %2").arg(time, finding);
    case Outcome::stopped:
        return runs.live().has_figures() ? tr("Stopped after %1. %2").arg(time, finding) : tr("Stopped.");
    case Outcome::killed:
        return tr("Killed after %1.").arg(time);
    case Outcome::detached:
        return tr("Detached. The run goes on.");
    case Outcome::build_failed:
        return tr("The build failed, so nothing ran. Problems says why.");
    default:
        return runs.live().failure() || runs.live().deadlock() ? finding
                                                               : tr("The run failed. Problems says why.");
    }
}

QString StatusBar::counts() const
{
    const Page *page = controllers_.workspace.current_page();
    GraphPage *graph = controllers_.workspace.current_graph();
    QStringList parts;
    if (const auto share = controllers_.runs.live().figures().real_time_share;
        share && graph && controllers_.runs.live_for(*graph))
        parts << tr("%1 of real time").arg(format_small_percent(*share));
    if (graph) {
        const std::vector<ProblemRow> &rows = docks_.problems().rows();
        const std::size_t unfinished = std::ranges::count_if(rows, &ProblemRow::is_unfinished);
        parts << qt(runtime::counted(graph->document().graph().kernels.size(), "kernel"))
              << qt(runtime::counted(graph->document().graph().queues.size(), "queue"));
        if (rows.size() > unfinished)
            parts << qt(runtime::counted(rows.size() - unfinished, "problem"));
        if (unfinished > 0)
            parts << tr("%L1 to finish").arg(unfinished);
        if (rows.empty())
            parts << tr("no problems");
    }
    if (graph && graph == page) {
        if (!graph->shows_text())
            parts << format_percent(graph->canvas().zoom());
    } else if (page) {
        int line = 0;
        int column = 0;
        page->text_pane()->editor().getCursorPosition(&line, &column);
        parts << tr("line %1, column %2").arg(line + 1).arg(column + 1);
    }
    return parts.join(" · ");
}

} // namespace danbi::studio
