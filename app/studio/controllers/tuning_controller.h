// Ties the front panel to the graph and its run. A knob is the parameter itself, so turning it edits the
// graph: Undo turns it back, and a restart or a save keeps it. In a run, the graph gets only what the run has
// taken. An attached run's graph is never edited, and neither is a value that the run options override.
#pragma once

#include "app/studio/controllers/edit_follower.h"
#include "app/studio/panels/inspector/value_in_run.h"

namespace danbi::studio {

class TuningController : public QObject {
    Q_OBJECT

public:
    TuningController(Workspace &workspace, RunController &runs);

    EditFollower &edits() { return edits_; }

    // These are of the graph that runs, or else of the one in front.
    std::vector<ControlState> controls() const;
    void set(const std::string &name, const graphs::Value &value, const QString &gesture);
    // Sets the nearest value that the parameter allows, for a click in a view.
    void pick(const QString &name, double number);

    void follow_options(); // after the run options have changed

    // `name` is that of a Tunable in the page's own document.
    ValueInRun value_in_run(GraphPage &page, const std::string &name) const;

signals:
    void changed();
    void reported(const QString &message);

private:
    GraphPage *graph() const;
    ControlState control_of(const LiveValues::Parameter &parameter) const;
    void write(const std::string &name, const graphs::Value &value, const QString &gesture);

    Workspace &workspace_;
    RunController &runs_;
    LiveValues values_;
    EditFollower edits_;
};

} // namespace danbi::studio
