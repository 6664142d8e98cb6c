// Pauses and steps the session's run, and keeps its breakpoints equal to the graph's.
#pragma once

#include "app/services/launch/protocol.h"

#include <QPointer>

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

signals:
    void changed(); // any of the above
    void pause_changed();
    void items_arrived(const danbi::launch::Items &items);
    void reported(const QString &message);

private:
    void receive(const launch::Message &message);
    void send_breakpoints();
    void ask(const std::string &command);

    RunSession &session_;
    std::unique_ptr<graphs::Plan> plan_;
    QPointer<BreakpointList> breakpoints_;
    std::map<std::uint64_t, std::string> sent_; // the command of each breakpoint that the run has
    bool has_greeted_ = false;
    int unanswered_ = 0;
};

} // namespace danbi::studio
