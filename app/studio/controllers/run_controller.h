// F5: saves, writes the missing stubs, builds and runs, and keeps what the run has to say. A window has one
// run at a time, whose figures stay until the next.
#pragma once

#include "app/studio/canvas/live/live_run.h"
#include "app/studio/session/run_session.h"

#include <QPointer>

#include <functional>

namespace danbi::studio {

class FileCommands;
class GraphPage;
class Page;
class Workspace;

// Something that went wrong in a run, other than a compiler's message.
struct RunProblem {
    bool is_error = true;
    std::string message;
    std::string kernel; // the run's name for it; may be empty
    std::optional<launch::QueueCapacity> fix;
};

class RunController : public QObject {
    Q_OBJECT

public:
    RunController(Workspace &workspace, FileCommands &files);

    // Runs the graph in front or, from a subgraph, the graph that it was entered from.
    void run(bool is_paused = false, bool is_for_debugger = false);
    // All of run() but the start, for another command that runs the graph. Nothing if it cannot be run.
    std::optional<RunOptions> prepare();
    // Gives what a run of `root` would be started with now.
    RunOptions options_for(const GraphPage &root) const;
    // Clears the last run, and gives the overlay to `root`, for figures that come from elsewhere.
    void hand_to(GraphPage &root);
    // `root` is the graph of the run that the session has just attached to.
    void adopt(GraphPage &root);
    void clear();           // the overlay and the messages of the last run
    void forget_last_run(); // the same, but leaves the session alone

    // Writes the capacity into the file that draws the queue, and drops the problems that asked for it.
    void apply_capacity(launch::QueueCapacity queue);

    // Says whether a line of the code of graph() has a breakpoint, which makes the next run one with --debug.
    std::function<bool()> needs_debugger;
    bool is_debug_run() const { return is_debug_run_; }

    int workers = 0;
    void set_scheduler(const QString &name);

    RunSession &session() { return session_; }
    const RunSession &session() const { return session_; }
    LiveRun &live() { return live_; }
    const LiveRun &live() const { return live_; }
    GraphPage *graph() const; // of the present or last run; may be null
    const LiveRun *live_for(GraphPage &page) const;
    const std::vector<launch::Diagnostic> &diagnostics() const { return diagnostics_; }
    const std::vector<RunProblem> &problems() const { return problems_; }
    bool has_errors() const;
    const std::optional<RunSession::Outcome> &outcome() const { return outcome_; }

signals:
    void scheduler_changed(const QString &name);
    void starting();
    void graph_changed();
    void problems_changed();
    void refused(const QString &reason);
    void ended();

private:
    void show_on(GraphPage &root);
    void receive(const launch::Message &message);
    void tell_graph_of_streams();
    void add_problem(RunProblem problem);
    void add_diagnostic(const launch::Diagnostic &diagnostic);
    void end(RunSession::Outcome outcome, const QString &last_words);

    Workspace &workspace_;
    FileCommands &files_;
    RunSession session_;
    LiveRun live_;
    QString scheduler_ = RunOptions().scheduler;
    QPointer<Page> graph_;
    bool is_debug_run_ = false;
    std::vector<launch::Diagnostic> diagnostics_;
    std::vector<RunProblem> problems_;
    std::optional<RunSession::Outcome> outcome_;
};

} // namespace danbi::studio
