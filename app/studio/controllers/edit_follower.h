// Keeps a run in step with the edits of its graph, its subgraphs, its code and its options. A live value is
// sent to the run, and any other difference is named as a reason to restart.
#pragma once

#include "app/studio/panels/controls/control.h"
#include "app/studio/session/live_values.h"

#include <memory>
#include <set>

class QTimer;

namespace danbi::graphs {
struct CheckResult;
} // namespace danbi::graphs

namespace danbi::studio {

class GraphPage;
class RunController;
class StartedProgram;
class Workspace;

class EditFollower : public QObject {
    Q_OBJECT

public:
    EditFollower(Workspace &workspace, RunController &runs, LiveValues &values);
    ~EditFollower() override;

    // Follows at once, without waiting for more keystrokes.
    void follow_now();
    // The run has this value already, and the graph is about to get it.
    void note_applied(const std::string &name, const graphs::Value &value);

    // This sentence is empty unless the run lacks something that a restart would bring.
    const QString &restart_reason() const { return restart_reason_; }
    bool can_restart() const { return !has_errors_; }
    Remark remark_on(const std::string &name) const; // by the run's name for a parameter

signals:
    void changed();

private:
    struct Followed {
        graphs::Value value;
        bool is_derived = false;
    };

    void start();
    void stop();
    void watch(GraphPage *graph);
    const graphs::CheckResult &check(const graphs::Graph *variant = nullptr);
    std::optional<graphs::Graph> without_values_that_the_run_took() const;
    void send_values();
    void compare_graphs();
    void compare_structures(const graphs::Plan &plan);
    QString changed_source() const;
    void name_reason();

    Workspace &workspace_;
    RunController &runs_;
    LiveValues &values_;
    std::shared_ptr<const StartedProgram> started_; // It is null unless the editor started the present run.
    std::unique_ptr<graphs::CheckResult> own_check_;
    std::map<std::string, Followed> followed_; // as the graph had them when it was last looked at
    std::set<std::string> inherited_;          // parameters that followed their streams at the start
    std::set<std::string> unsent_;             // live values of the graph that the run has not taken
    std::vector<std::string> fixed_values_;    // values that have changed, but are not live
    bool has_errors_ = false, has_other_structure_ = false;
    int comparisons_ = 0; // They are counted, so that a stale result is dropped.
    QString restart_reason_;
    QTimer *send_timer_, *compare_timer_, *source_timer_;
};

} // namespace danbi::studio
