#include "app/studio/controllers/debug_controller.h"

#include "app/services/debug_client/parsing.h"
#include "app/services/debug_client/received_graph.h"
#include "app/studio/canvas/canvas.h"
#include "app/studio/canvas/tools/wording.h"
#include "app/studio/canvas/view/canvas_view.h"
#include "app/studio/controllers/navigator.h"
#include "app/studio/controllers/run_controller.h"
#include "app/studio/debugger/breakpoint_list.h"
#include "app/studio/debugger/debug_panel.h"
#include "app/studio/debugger/diagram_marks.h"
#include "app/studio/debugger/dialogs.h"
#include "app/studio/document/document.h"
#include "app/studio/document/strings.h"
#include "app/studio/workspace/graph_page.h"
#include "app/studio/workspace/workspace.h"

#include <QApplication>
#include <QMenu>

namespace danbi::studio {
namespace {

using Entry = BreakpointList::Entry;

BreakpointList &breakpoints_of(GraphPage &page)
{
    return BreakpointList::of(page.root()->document());
}

auto is_at(const Subject &subject)
{
    return [name = subject.name](const Entry &entry) { return entry.breakpoint.target == name; };
}

} // namespace

DebugController::DebugController(Workspace &workspace, RunController &runs)
    : workspace_(workspace), runs_(runs), debugger_(runs.session()), lines_(workspace, runs, debugger_)
{
    connect(&runs, &RunController::starting, this,
            [this] { debugger_.prepare(breakpoints_of(*runs_.graph())); });
    connect(&runs.session(), &RunSession::graph_arrived, this, &DebugController::open_received);
    connect(&runs.session(), &RunSession::ended, this,
            [this](RunSession::Outcome outcome, const QString &cause) {
                if (!runs_.graph() && outcome == RunSession::Outcome::failed)
                    emit reported(cause);
            });
    connect(&workspace, &Workspace::graph_added, this, &DebugController::follow);
    connect(&workspace, &Workspace::current_changed, this, &DebugController::selection_changed);
    connect(&debugger_, &Debugger::pause_changed, this, &DebugController::repaint_marks);
    connect(&debugger_, &Debugger::reported, this, &DebugController::reported);
    connect(&lines_, &LineController::reported, this, &DebugController::reported);
    connect(&lines_, &LineController::panel_wanted, this, &DebugController::panel_wanted);
    connect(&lines_.debugger().breakpoints(), &LineBreakpoints::changed, this,
            &DebugController::breakpoints_changed);
}

DebugController::~DebugController() = default;

BreakpointList *DebugController::breakpoints() const
{
    GraphPage *page = workspace_.current_graph();
    return page ? &breakpoints_of(*page) : nullptr;
}

Subject DebugController::selection() const
{
    const GraphPage *page = workspace_.current_graph();
    if (!page || !page->document().selected() || !breakpoints()->plan())
        return {};
    return subject_of(*breakpoints()->plan(), page->scope(), page->document().diagram(),
                      page->document().selected());
}

bool DebugController::selection_is_running() const
{
    return debugger_.is_live() && selection() && workspace_.current_graph()->root() == runs_.graph();
}

void DebugController::serve(DebugPanel &panel, Navigator &navigator)
{
    connect(this, &DebugController::selection_changed, &panel, [this, &panel] {
        panel.show_breakpoints(breakpoints());
        if (const Subject subject = selection(); subject.is_queue())
            panel.show_queue(subject.name);
    });
    connect(&panel, &DebugPanel::firing_chosen, this, [this, &navigator](const std::string &kernel) {
        navigator.jump_to_name(*runs_.graph(), kernel);
    });
    connect(&panel, &DebugPanel::breakpoint_chosen, this, [this, &navigator](const std::string &target) {
        navigator.jump_to_name(*workspace_.current_graph()->root(), target);
    });
    connect(&panel, &DebugPanel::line_chosen, &lines_, &LineController::show_line);
    connect(&panel, &DebugPanel::frame_chosen, this, [this](int index) {
        const QPointer<QWidget> list = QApplication::focusWidget();
        lines_.show_frame(index);
        if (list) // The arrow keys go on moving along the stack.
            list->setFocus();
    });
    // A step leaves the user with whichever tab they have turned to.
    connect(&debugger_, &Debugger::pause_changed, &panel, [this, &panel] {
        const launch::Paused *pause = debugger_.pause();
        if (const bool was_paused = std::exchange(was_paused_, pause != nullptr); pause && !was_paused)
            emit panel_wanted();
        if (pause && pause->breakpoint)
            for (const Entry &entry : breakpoints_of(*runs_.graph()).entries())
                if (entry.id == pause->breakpoint && !entry.breakpoint.is_at_a_kernel())
                    panel.show_queue(entry.breakpoint.target, pause->item);
    });
}

void DebugController::pause_or_resume()
{
    LineDebugger &lines = lines_.debugger();
    if (runs_.session().state() == RunSession::State::idle)
        return runs_.run(true);
    // A step that waits in a pause goes on once that pause ends.
    const bool leaves_firing = lines.is_in_firing() && !(lines.is_waiting() && debugger_.pause());
    if (leaves_firing)
        lines.resume();
    if (!leaves_firing || debugger_.pause())
        debugger_.pause_or_resume();
}

void DebugController::step(Debugger::Step step, const std::string &kernel)
{
    if (runs_.session().state() == RunSession::State::idle)
        runs_.run(true);
    else if (kernel.empty() && lines_.debugger().is_in_firing() && !lines_.debugger().is_waiting())
        lines_.debugger().step(step == Debugger::Step::firing ? LineDebugger::Step::over
                                                              : LineDebugger::Step::into);
    else
        debugger_.step(step, kernel);
}

void DebugController::add_breakpoint()
{
    const Subject subject = selection();
    const QPointer<BreakpointList> list = breakpoints();
    if (!subject)
        return;
    if (const auto breakpoint = ask_for_breakpoint(&workspace_, *list->plan(), subject); breakpoint && list)
        list->add(*breakpoint);
}

void DebugController::toggle_breakpoint()
{
    if (lines_.is_code_in_front())
        return lines_.toggle_breakpoint();
    const Subject subject = selection();
    if (subject && std::ranges::any_of(breakpoints()->entries(), is_at(subject)))
        breakpoints()->remove_if(is_at(subject));
    else
        add_breakpoint();
}

void DebugController::clear_breakpoints()
{
    const auto clear = [](auto &entries) { entries.clear(); };
    lines_.debugger().breakpoints().change(clear);
    if (breakpoints())
        breakpoints()->change(clear);
}

QString DebugController::attach(const QString &socket_path)
{
    QString failure = runs_.session().attach(socket_path);
    if (failure.isEmpty())
        runs_.forget_last_run();
    return failure;
}

void DebugController::open_received(const launch::GraphFiles &graph)
{
    try {
        received_.push_back(std::make_unique<debug_client::ReceivedGraph>(graph));
        if (auto *page = qobject_cast<GraphPage *>(workspace_.open(qt_path(received_.back()->file())))) {
            runs_.adopt(*page);
            return;
        }
    } catch (const std::runtime_error &error) {
        emit reported(as_sentence(std::string("cannot attach: ") + error.what()));
    }
    runs_.clear();
}

void DebugController::follow(GraphPage *graph)
{
    CanvasView &view = graph->canvas().view();
    connect(&view, &CanvasView::painting_over, this, [this, graph, &view](Brush &brush) {
        if (debugger_.pause() && graph->root() == runs_.graph())
            paint_pause(brush, view.drawing(), graph->scope(), *debugger_.pause());
        paint_breakpoints(brush, view.drawing(), graph->scope(), breakpoints_of(*graph));
    });
    connect(&graph->canvas(), &Canvas::menu_opening, this, [this](QMenu &menu) { extend_menu(menu); });
    connect(&graph->document(), &Document::selection_changed, this, &DebugController::selection_changed);
    connect(&BreakpointList::of(graph->document()), &BreakpointList::changed, this, [this] {
        repaint_marks();
        emit breakpoints_changed();
    });
}

void DebugController::repaint_marks() const
{
    if (const GraphPage *page = workspace_.current_graph())
        page->canvas().surface()->update();
}

void DebugController::extend_menu(QMenu &menu)
{
    const Subject subject = selection();
    if (!subject)
        return;
    menu.addSeparator();
    if (subject.is_queue()) {
        add_queue_actions(menu, subject);
    } else if (selection_is_running()) {
        for (const auto &entry : {std::pair(Debugger::Step::firing, tr("Step Its Firing")),
                                  std::pair(Debugger::Step::op, tr("Step Its Queue Operation"))})
            menu.addAction(entry.second, this, [=, this] { step(entry.first, subject.name); })
                ->setEnabled(debugger_.pause());
    }
    menu.addAction(subject.is_queue() ? tr("Break on an Item…") : tr("Break at a Firing…"), this,
                   &DebugController::add_breakpoint);
    if (std::ranges::any_of(breakpoints()->entries(), is_at(subject)))
        menu.addAction(tr("Remove Its Breakpoints"), this, &DebugController::toggle_breakpoint);
}

void DebugController::add_queue_actions(QMenu &menu, const Subject &queue)
{
    if (debugger_.pause() && selection_is_running())
        menu.addAction(tr("Show Its Items"), this, &DebugController::panel_wanted);
    BreakpointList *list = breakpoints();
    for (const auto &[trigger, title] :
         {std::pair(" full", tr("Break When Full")), std::pair(" empty", tr("Break When Empty"))}) {
        const debug_client::Breakpoint breakpoint =
            debug_client::parse_breakpoint(*list->plan(), queue.name + trigger);
        const auto is_it = [breakpoint](const Entry &entry) {
            return entry.breakpoint.text() == breakpoint.text();
        };
        QAction *action = menu.addAction(
            title, list, [=](bool is_wanted) { is_wanted ? list->add(breakpoint) : list->remove_if(is_it); });
        action->setCheckable(true);
        action->setChecked(std::ranges::any_of(list->entries(), is_it));
    }
}

} // namespace danbi::studio
