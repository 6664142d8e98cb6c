// Ties the debugger to the window: to the graph in front and what is selected in it, and to attached runs.
#pragma once

#include "app/studio/controllers/line_controller.h"
#include "app/studio/debugger/debugger.h"
#include "app/studio/debugger/subject.h"

class QMenu;

namespace danbi::debug_client {
class ReceivedGraph;
}

namespace danbi::studio {

class DebugPanel;
class GraphPage;
class Navigator;
class RunController;
class Workspace;

class DebugController : public QObject {
    Q_OBJECT

public:
    DebugController(Workspace &workspace, RunController &runs);
    ~DebugController() override;

    Debugger &debugger() { return debugger_; }
    LineController &lines() { return lines_; }
    BreakpointList *breakpoints() const; // of the graph in front; may be null
    Subject selection() const;           // in the graph in front
    bool selection_is_running() const;

    void serve(DebugPanel &panel, Navigator &navigator);

    // With no run, these two start the graph in front paused. At a line of code, a step of no certain kernel
    // goes over or into that line.
    void pause_or_resume();
    void step(Debugger::Step step, const std::string &kernel = {});

    void add_breakpoint();    // at the selection
    void toggle_breakpoint(); // removes those at the selection or at the cursor's line, or adds one
    void clear_breakpoints();

    // Returns why it cannot, or an empty string.
    QString attach(const QString &socket_path);

signals:
    void selection_changed();
    void breakpoints_changed();
    void panel_wanted();
    void reported(const QString &message);

private:
    void follow(GraphPage *graph);
    void repaint_marks() const;
    void extend_menu(QMenu &menu);
    void add_queue_actions(QMenu &menu, const Subject &queue);
    void open_received(const launch::GraphFiles &graph);

    Workspace &workspace_;
    RunController &runs_;
    Debugger debugger_;
    LineController lines_;
    bool was_paused_ = false;
    std::vector<std::unique_ptr<debug_client::ReceivedGraph>> received_; // their tabs may outlast their runs
};

} // namespace danbi::studio
