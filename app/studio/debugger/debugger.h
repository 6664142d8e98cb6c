// Pauses and steps the session's run, and keeps its breakpoints equal to the graph's.
#pragma once

#include "app/services/launch/protocol.h"

#include <QPointer>
#include <QTimer>

#include <map>
#include <memory>

namespace danbi::graphs {
struct Plan;
}

namespace danbi::studio {

class BreakpointList;
class RunSession;

class Debugger : public QObject {
    Q_OBJECT

public:
    enum class Step { firing, op };

    explicit Debugger(RunSession &session);
    ~Debugger() override;

    // Call before each run, with the list of its graph.
    void prepare(BreakpointList &breakpoints);

    const graphs::Plan *plan() const { return plan_.get(); } // as it was when the run began; may be null
    const launch::Paused *pause() const;                     // null unless the run is paused
    bool is_live() const;                                    // there is a run that takes commands
    bool is_waiting() const { return unanswered_ > 0; }      // for a pause or a step

    void pause_or_resume();
    void step(Step step, const std::string &kernel = {});
    void ask_for_items(const std::string &input, std::uint64_t first, std::uint64_t count);

    // Pauses the run until gdb holds it, and then lets it go on to the kernel.
    void open_gdb(const std::string &kernel);

signals:
    void changed(); // any of the above
    void pause_changed();
    void items_arrived(const danbi::launch::Items &items);
    void reported(const QString &message);
    void gdb_is_left_to_the_user(const QString &reason, const QString &command);

private:
    void receive(const launch::Message &message);
    void send_breakpoints();
    void ask(const std::string &command);
    void resume();

    RunSession &session_;
    std::unique_ptr<graphs::Plan> plan_;
    QPointer<BreakpointList> breakpoints_;
    std::map<std::uint64_t, std::string> sent_; // the command of each breakpoint that the run has
    std::int64_t pid_ = 0;                      // 0 until the run has greeted
    int unanswered_ = 0;
    QTimer gdb_watch_;
};

} // namespace danbi::studio
