// Runs gdb beside a run with --debug, and keeps its breakpoints equal to the window's. After a crash of any
// run, it holds what the run has said of the place.
#pragma once

#include "app/services/debug_client/lines/line_stepper.h"
#include "app/services/launch/protocol.h"
#include "app/studio/debugger/line_breakpoints.h"

#include <deque>
#include <memory>

class QProcess;

namespace danbi::studio {

class Debugger;
class RunSession;

class LineDebugger : public QObject {
    Q_OBJECT

public:
    using Step = debug_client::LineStepper::Step;

    LineDebugger(RunSession &session, const Debugger &debugger);
    ~LineDebugger() override;

    static QString what_is_missing(); // empty if gdb is installed

    LineBreakpoints &breakpoints() { return breakpoints_; }
    const LineBreakpoints &breakpoints() const { return breakpoints_; }

    // Call before each run. `sources` are the files that it is built from, as they are on disk now.
    void prepare(const QStringList &sources);
    void forget_crash();

    // The stop stays while a step is under way, so that nothing flickers. It is null if there is none.
    const debug_client::LineStop *stop() const;
    bool is_in_firing() const; // A firing is stopped or being stepped.
    bool is_stopped() const;
    bool is_waiting() const;                        // The firing that is being stepped waits in the runtime.
    QString message() const;                        // It tells of the stop, and is empty if there is none.
    const QString &fault() const { return fault_; } // why gdb cannot serve this run

    void step(Step step);
    void resume();

    // Gives the line of `text` that a frame's line has become since the run was built.
    int line_in(const std::string &text, const launch::Frame &frame) const;

    debug_client::LineStepper *stepper() const { return is_stopped() ? stepper_.get() : nullptr; }

signals:
    void changed();
    void stopped(); // at a new place
    void reported(const QString &message);

private:
    void receive(const launch::Message &message);
    void attach(const launch::Hello &hello);
    void start_gdb();
    void follow_stepper();
    void place(std::uint64_t id, int line);
    std::map<std::uint64_t, debug_client::SourceLine> wanted() const;
    void let_go();
    void fail(const QString &reason);
    void end_gdb();
    bool is_in(debug_client::LineStepper::State state) const
    {
        return stepper_ && stepper_->state() == state;
    }

    RunSession &session_;
    const Debugger &debugger_;
    LineBreakpoints breakpoints_;
    QMap<QString, std::string> built_; // These are the texts that the program's lines refer to.
    std::vector<std::int64_t> pids_;   // gdb may attach to these, once a line has a breakpoint.
    QProcess *gdb_ = nullptr;
    std::unique_ptr<debug_client::LineStepper> stepper_;
    std::deque<Step> steps_ahead_; // Their keys were pressed before the last step had ended.
    std::optional<debug_client::LineStop> crash_;
    QString fault_;
};

// Gives the name by which breakpoints know a file, and what the file holds on disk.
QString canonical_file(const QString &path);
std::string text_on_disk(const QString &path);

} // namespace danbi::studio
