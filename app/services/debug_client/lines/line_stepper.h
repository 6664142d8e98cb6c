// Stops a run with --debug at lines of its kernels, and steps one firing at a time.
//
// gdb runs in its non-stop mode, so only a thread that meets a breakpoint stops, and the run still answers
// its viewers. One such thread is shown, and the others are held at their lines until the user resumes.
//
// gdb steps a thread, but a firing that waits may go on in another. So the runtime stops a followed firing's
// thread when it waits, goes on or ends, and the step is taken up again wherever the firing then is.
#pragma once

#include "app/services/debug_client/lines/inspection.h"

#include <deque>

namespace danbi::debug_client {

struct SourceLine {
    std::string file; // absolute
    int line = 0;     // from 1

    bool operator==(const SourceLine &) const = default;
};

struct LineStop {
    enum class Reason { breakpoint, step, end_of_call, crash };

    Reason reason = Reason::step;
    std::string message;
    std::vector<launch::Frame> stack; // empty at the end of a call
    std::optional<launch::KernelCall> call;
    std::optional<std::uint64_t> breakpoint;
};

class LineStepper {
public:
    enum class State { attaching, running, stopped, stepping, waiting };
    enum class Step { over, into, out };

    struct Listener {
        std::function<void(std::string_view)> write;     // to gdb's standard input
        std::function<void()> changed;                   // the state
        std::function<void(const std::string &)> failed; // gdb cannot attach, and this says why
        // gdb has put a breakpoint on this line or the next that has code. It is 0 if there is none.
        std::function<void(std::uint64_t id, int line)> placed;
    };

    // gdb must have been started by gdb_for_machines(). The plan must outlive this.
    LineStepper(const graphs::Plan &plan, Listener listener);

    void feed(std::string_view bytes) { mi_.feed(bytes); }

    // The state leaves `attaching` once these are in place.
    void attach(const std::vector<std::int64_t> &pids,
                const std::map<std::uint64_t, SourceLine> &breakpoints);
    void set_breakpoints(const std::map<std::uint64_t, SourceLine> &breakpoints);

    // At the end of a call, any step goes to the start of its kernel's next firing.
    void step(Step step);
    void resume(); // It also gives up a step.
    void let_go(); // From now on, nothing stops.

    State state() const { return state_; }
    const LineStop &stop() const { return stop_; } // the last

    // These answer only if the state has stayed `stopped`.
    void read_variables(const launch::Frame &frame, const VariableReader::Done &done);
    void read_parts(const std::string &id, const VariableReader::Done &done);

private:
    struct Placed {
        SourceLine place;
        int number = 0; // gdb's, once it has answered
    };
    struct Goal {
        Step step;
        std::size_t depth; // The step began with this many frames of kernel code.
        launch::Frame start;
        bool has_waited = false;
    };

    void take_event(const MiValue &event);
    void take_change_of_call(int thread);
    void take_step_progress(const MiValue &event);
    void pursue_goal(const std::vector<launch::Frame> &stack, bool is_at_new_line);
    void wait_with_the_call();
    void show_next_hit();
    void show(const MiValue &event, std::vector<launch::Frame> stack);
    void show_end_of_call();
    void go_to_next_firing();
    void move(std::string_view command, int level = 0);
    void release(int thread);
    void enable_breakpoints(bool enabled);
    void drop_next_firing();
    void enter(State state);
    bool is_hit(const MiValue &event) const;
    std::optional<std::uint64_t> breakpoint_of(const MiValue &event) const;

    // Wraps a handler of a reply so that it is skipped if the user has moved on meanwhile.
    auto if_current(auto handler)
    {
        return [this, handler = std::move(handler), move = moves_](auto &&...results) {
            if (move == moves_)
                handler(std::forward<decltype(results)>(results)...);
        };
    }

    const graphs::Plan &plan_;
    Listener listener_;
    MiClient mi_;
    VariableReader variables_{mi_};
    State state_ = State::attaching;
    bool has_let_go_ = false;

    std::map<std::uint64_t, Placed> breakpoints_;
    int change_breakpoint_ = 0, next_firing_breakpoint_ = 0;
    std::deque<MiValue> hits_; // Their threads are held.

    LineStop stop_;
    int thread_ = 0; // The firing that is shown or stepped was last seen here. It is 0 if there is none.
    bool is_thread_stopped_ = false;
    std::optional<LocatedCall> call_;
    std::optional<Goal> goal_;
    std::uint64_t moves_ = 0;
};

} // namespace danbi::debug_client
