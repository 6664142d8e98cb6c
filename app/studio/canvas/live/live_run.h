// What is known about the present or last run. The overlay and the panels read the same figures.
#pragma once

#include "app/services/advice/structure.h"
#include "app/services/launch/protocol.h"
#include "app/studio/canvas/live/figures.h"
#include "app/studio/canvas/live/replay.h"
#include "runtime/src/policies/critical_path.h"
#include "runtime/src/policies/diagnosis.h"

#include <QObject>

#include <deque>
#include <map>
#include <memory>

namespace danbi::graphs {
struct Plan;
struct PortRef;
} // namespace danbi::graphs

namespace danbi::studio {

enum class HeatMeasure { stall, cpu_share, workers };

// Names are those of the run: "band/low" for a kernel in a subgraph, "band/low.in" for its port.
// While it runs the figures cover the last half second, and afterwards the whole run.
class LiveRun : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    // Call before each run. It tells which drawn lines a queue runs along, into and out of subgraphs.
    void set_plan(const graphs::Plan &plan);
    void feed(const launch::Message &message); // a Hello starts afresh
    void finish();                             // the program has gone, perhaps without an End
    void clear();

    // It stands until it is replaced, or the run is cleared.
    void set_replay(std::optional<Replay> replay);
    const std::optional<Replay> &replay() const { return replay_; }
    const LiveRun *baseline() const { return baseline_.get(); } // null unless two runs are compared

    bool has_figures() const { return !samples_.empty(); }
    bool is_running() const { return running_; }
    bool is_paused() const { return pause_message_.has_value(); }
    double seconds() const { return has_figures() ? samples_.back().seconds : 0; }
    const RunFigures &figures() const { return figures_; }

    // For the name of a subgraph, the sum of the kernels in it.
    std::optional<KernelFigures> kernel(const std::string &name) const;
    const QueueFigures *queue_into(const std::string &input) const;
    // The run's name for the input that a drawn line leads to. `scope` is "" or such as "band".
    std::string input_behind(const std::string &scope, const graphs::PortRef &drawn_input) const;
    // Its fill since the run began, at even steps, in at most `history_length` points.
    std::vector<float> fill_history(const std::string &input) const;
    static constexpr std::size_t history_length = 240;

    // These two are empty in a pause, in a comparison, and after a failure or a deadlock.
    const runtime::Diagnosis &diagnosis() const { return diagnosis_; }
    const runtime::CriticalPath &critical_path() const { return critical_path_; }
    const std::optional<launch::Deadlock> &deadlock() const { return deadlock_; }
    const std::optional<launch::Failure> &failure() const { return failure_; } // the first

    // One line for the status bar: the failure, the deadlock, the pause, or else the losses and the verdict.
    // Plain text.
    QString sentence() const;

signals:
    void updated();

private:
    void add_sample(const launch::RunStats &stats);
    void index_names(const launch::RunStats &stats);
    void record_fills();
    bool is_skipped_for_speed();
    launch::RunStats window_start() const;
    void publish();
    void mark_standby(const runtime::RunGraph &graph);
    void forget_findings();

    bool is_debugged_ = false;
    bool running_ = false;
    std::optional<std::string> pause_message_;
    std::deque<launch::RunStats> samples_;
    RunFigures figures_;
    std::map<std::string, std::size_t> kernel_index_, input_index_;
    std::map<std::string, std::string> inputs_behind_;
    advice::Structure structure_;
    std::vector<std::vector<float>> fills_;
    std::size_t samples_seen_ = 0;
    std::size_t skipped_samples_ = 0;
    std::size_t samples_per_fill_ = 1;
    runtime::Diagnosis diagnosis_;
    runtime::CriticalPath critical_path_;
    double path_found_at_ = 0;
    std::optional<launch::Deadlock> deadlock_;
    std::optional<launch::Failure> failure_;
    std::optional<Replay> replay_;
    std::unique_ptr<LiveRun> baseline_;
};

// "band/low" for "low" in the scope "band".
std::string scoped_name(const std::string &scope, const std::string &name);

} // namespace danbi::studio
