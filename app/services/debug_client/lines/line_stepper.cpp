#include "app/services/debug_client/lines/line_stepper.h"

#include "app/services/debug_client/gdb.h"
#include "app/services/debug_client/parsing.h"
#include "graphs/analysis/plan.h"

#include <fmt/core.h>

#include <filesystem>
#include <utility>

namespace danbi::debug_client {
namespace {

constexpr std::string_view crash_signals = "SIGSEGV SIGBUS SIGFPE SIGILL SIGABRT";

bool is_crash(const MiValue &event)
{
    const std::string &signal = event["signal-name"].text;
    return signal.starts_with("SIG") && crash_signals.find(signal) != std::string_view::npos;
}

std::string place_text(const launch::Frame &frame)
{
    return fmt::format("{}:{}", std::filesystem::path(frame.file).filename().string(), frame.line);
}

} // namespace

LineStepper::LineStepper(const graphs::Plan &plan, Listener listener)
    : plan_(plan),
      listener_(std::move(listener)),
      mi_(listener_.write, [this](const MiValue &event) { take_event(event); })
{}

void LineStepper::attach(const std::vector<std::int64_t> &pids,
                         const std::map<std::uint64_t, SourceLine> &breakpoints)
{
    // The last setting is left empty, so that gdb spends no time on the symbols of the system's libraries.
    for (const char *setting : {"mi-async on", "non-stop on", "confirm off", "may-call-functions off",
                                "print frame-arguments none", "debug-file-directory"})
        mi_.send(std::string("-gdb-set ") + setting);
    mi_.send("-enable-pretty-printing");
    for (const std::string &rule :
         {std::string("all SIGINT nostop noprint pass"), fmt::format("{} stop print pass", crash_signals)})
        mi_.send("-interpreter-exec console " + mi_string("handle " + rule));
    for (std::size_t i = 0; i < pids.size(); ++i) {
        if (i > 0)
            mi_.send("-add-inferior");
        mi_.send(fmt::format("-target-attach --thread-group i{} {}", i + 1, pids[i]),
                 [this](const MiValue &reply) {
                     if (reply.is_error() && !std::exchange(has_let_go_, true))
                         listener_.failed(attach_fault(reply["msg"].text));
                 });
    }
    mi_.send(fmt::format("-break-insert --function {}", runtime::call_changed_symbol),
             [this](const MiValue &reply) { change_breakpoint_ = reply["bkpt"]["number"].number(); });
    set_breakpoints(breakpoints);
    mi_.after_replies([this] {
        enter(State::running);
        show_next_hit();
    });
}

void LineStepper::set_breakpoints(const std::map<std::uint64_t, SourceLine> &breakpoints)
{
    std::erase_if(breakpoints_, [&](const auto &entry) {
        const auto wanted = breakpoints.find(entry.first);
        const bool goes = wanted == breakpoints.end() || wanted->second != entry.second.place;
        if (goes && entry.second.number != 0)
            mi_.send(fmt::format("-break-delete {}", entry.second.number));
        return goes;
    });
    for (const auto &entry : breakpoints) {
        const SourceLine &place = entry.second;
        if (has_let_go_ || !breakpoints_.emplace(entry.first, Placed{place}).second)
            continue;
        const auto take_reply = [this, id = entry.first, place](const MiValue &reply) {
            const MiValue &made = reply["bkpt"];
            const auto wanted = breakpoints_.find(id);
            if (wanted != breakpoints_.end() && wanted->second.place == place && wanted->second.number == 0) {
                wanted->second.number = made["number"].number();
                const int line = std::max(made["line"].number(), made["locations"][""]["line"].number());
                wanted->second.place.line = line > 0 ? line : place.line;
                listener_.placed(id, line);
            } else if (!reply.is_error()) {
                mi_.send("-break-delete " + made["number"].text);
            }
        };
        mi_.send(fmt::format("-break-insert --source {} --line {}", mi_string(place.file), place.line),
                 take_reply);
    }
    // A thread that is held at a breakpoint which has gone has no reason to wait.
    std::erase_if(hits_, [this](const MiValue &hit) {
        return !is_hit(hit) && (release(hit["thread-id"].number()), true);
    });
}

void LineStepper::step(Step step)
{
    if (state_ != State::stopped)
        return;
    if (stop_.reason == LineStop::Reason::end_of_call)
        return go_to_next_firing();
    if (stop_.reason == LineStop::Reason::crash || stop_.stack.empty())
        return resume();
    ++moves_;
    goal_ = Goal{step, stop_.stack.size(), stop_.stack.front()};
    if (call_)
        set_followed(mi_, thread_, call_->address, true);
    enter(State::stepping);
    pursue_goal(stop_.stack, false);
}

void LineStepper::resume()
{
    if (state_ == State::attaching || thread_ == 0)
        return;
    ++moves_;
    if (call_)
        set_followed(mi_, thread_, call_->address, false);
    if (state_ == State::waiting)
        enable_breakpoints(true);
    if (std::exchange(is_thread_stopped_, false))
        release(thread_);
    thread_ = 0;
    call_.reset();
    goal_.reset();
    enter(State::running);
    show_next_hit();
}

void LineStepper::let_go()
{
    has_let_go_ = true;
    drop_next_firing();
    set_breakpoints({});
    resume();
}

void LineStepper::read_variables(const launch::Frame &frame, const VariableReader::Done &done)
{
    if (state_ == State::stopped)
        variables_.read_frame(thread_, frame.level, if_current(done));
}

void LineStepper::read_parts(const std::string &id, const VariableReader::Done &done)
{
    if (state_ == State::stopped)
        variables_.read_parts(id, if_current(done));
}

void LineStepper::take_event(const MiValue &event)
{
    const int thread = event["thread-id"].number();
    if (event.name != "stopped" || thread == 0)
        return;
    if (goal_ && change_breakpoint_ != 0 && event["bkptno"].number() == change_breakpoint_)
        return take_change_of_call(thread);
    if (state_ == State::stepping && thread == thread_)
        return take_step_progress(event);
    if (!is_hit(event) || (state_ == State::waiting && !is_crash(event)))
        return release(thread);
    hits_.push_back(event);
    if (state_ == State::waiting)
        resume(); // The firing might wait for ever for the one that has crashed.
    show_next_hit();
}

void LineStepper::take_change_of_call(int thread)
{
    thread_ = thread;
    is_thread_stopped_ = true;
    read_record(mi_, thread, call_ ? call_->address : 0,
                if_current([this](const std::optional<runtime::CallRecord> &record) {
                    using enum runtime::CallRecord::State;
                    if (!record)
                        return resume();
                    if (record->state == waiting)
                        return wait_with_the_call();
                    if (state_ == State::waiting) {
                        enable_breakpoints(true);
                        enter(State::stepping);
                    }
                    record->state == ended ? show_end_of_call() : take_step_progress({});
                }));
}

// The firing may wait for one that is held, so all others run on, and past any breakpoint.
void LineStepper::wait_with_the_call()
{
    goal_->has_waited = true;
    enable_breakpoints(false);
    for (const MiValue &hit : hits_)
        if (!is_crash(hit))
            release(hit["thread-id"].number());
    std::erase_if(hits_, std::not_fn(is_crash));
    move("-exec-continue");
    enter(State::waiting);
    if (!hits_.empty())
        resume();
}

void LineStepper::take_step_progress(const MiValue &event)
{
    is_thread_stopped_ = true;
    read_stack(mi_, thread_, if_current([this, event](const std::vector<launch::Frame> &stack) {
                   if (is_hit(event))
                       show(event, stack);
                   else
                       pursue_goal(stack, event["reason"].text == "end-stepping-range");
               }));
}

// Each stop on the way is judged by its stack alone, so it does not matter how the thread came to it.
void LineStepper::pursue_goal(const std::vector<launch::Frame> &stack, bool is_at_new_line)
{
    const Goal &goal = *goal_;
    const std::size_t deepest = goal.step == Step::into   ? stack.size()
                                : goal.step == Step::over ? goal.depth
                                                          : goal.depth - 1;
    const std::size_t depth = std::min(stack.size(), deepest);
    if (depth == 0) // The call is about to end, which stops it again if it is followed.
        return call_ ? move("-exec-continue") : resume();
    const launch::Frame &frame = stack[stack.size() - depth];
    if (frame.level > 0)
        return move("-exec-finish", frame.level - 1);
    if (!is_at_new_line && depth == goal.depth && frame.line == goal.start.line &&
        frame.file == goal.start.file)
        return move(goal.step == Step::into ? "-exec-step" : "-exec-next");
    show({}, stack);
}

void LineStepper::show_next_hit()
{
    if (state_ != State::running || thread_ != 0 || hits_.empty())
        return;
    const MiValue hit = std::move(hits_.front());
    hits_.pop_front();
    thread_ = hit["thread-id"].number();
    is_thread_stopped_ = true;
    read_stack(mi_, thread_,
               if_current([this, hit](const std::vector<launch::Frame> &stack) { show(hit, stack); }));
}

void LineStepper::show(const MiValue &event, std::vector<launch::Frame> stack)
{
    using enum LineStop::Reason;
    LineStop stop{.stack = std::move(stack), .breakpoint = breakpoint_of(event)};
    stop.reason = is_crash(event) ? crash : stop.breakpoint ? breakpoint : LineStop::Reason::step;
    const std::string verb = stop.reason == crash        ? "Crashed with " + event["signal-name"].text
                             : stop.reason == breakpoint ? "Stopped"
                                                         : "Stepped";
    stop.message = verb + (stop.stack.empty()                      ? ""
                           : stop.reason == LineStop::Reason::step ? " to " + place_text(stop.stack.front())
                                                                   : " at " + place_text(stop.stack.front()));
    const bool has_waited = goal_ && goal_->has_waited;
    drop_next_firing();
    read_call(mi_, thread_, plan_,
              if_current([this, stop, has_waited](const std::optional<LocatedCall> &call) {
                  stop_ = stop;
                  call_ = call;
                  goal_.reset();
                  if (call)
                      stop_.call = call->call;
                  stop_.message += call ? " in " + call->call.text() + '.' : ", outside any firing.";
                  if (has_waited)
                      stop_.message += " It had to wait, while others ran on.";
                  enter(State::stopped);
              }));
}

void LineStepper::show_end_of_call()
{
    goal_.reset();
    stop_ = {LineStop::Reason::end_of_call,
             capitalised(call_->call.text()) + " has ended. A step goes to the kernel's next firing."};
    enter(State::stopped);
}

void LineStepper::go_to_next_firing()
{
    mi_.send(fmt::format("-break-insert -t -c {} --function {}", mi_string(is_in_kernel(call_->kernel)),
                         fire_function(plan_, plan_.kernels[call_->kernel].name)),
             [this](const MiValue &reply) { next_firing_breakpoint_ = reply["bkpt"]["number"].number(); });
    resume();
}

void LineStepper::drop_next_firing()
{
    if (const int number = std::exchange(next_firing_breakpoint_, 0))
        mi_.send(fmt::format("-break-delete {}", number));
}

void LineStepper::move(std::string_view command, int level)
{
    is_thread_stopped_ = false;
    mi_.send(fmt::format("{} --thread {} --frame {}", command, thread_, level),
             if_current([this](const MiValue &reply) {
                 if (!reply.is_error() || state_ == State::stopped)
                     return;
                 is_thread_stopped_ = true;
                 goal_.reset();
                 stop_.message = "gdb cannot step here: " + reply["msg"].text;
                 enter(State::stopped);
             }));
}

void LineStepper::release(int thread)
{
    mi_.send(fmt::format("-exec-continue --thread {}", thread));
}

void LineStepper::enable_breakpoints(bool enabled)
{
    for (const auto &[id, placed] : breakpoints_)
        if (placed.number != 0)
            mi_.send(fmt::format("-break-{} {}", enabled ? "enable" : "disable", placed.number));
}

void LineStepper::enter(State state)
{
    state_ = state;
    listener_.changed();
}

bool LineStepper::is_hit(const MiValue &event) const
{
    // Only the breakpoint of the next firing is deleted by its hit.
    return !has_let_go_ && (is_crash(event) || breakpoint_of(event) ||
                            (event["bkptno"].number() != 0 && event["disp"].text == "del"));
}

std::optional<std::uint64_t> LineStepper::breakpoint_of(const MiValue &event) const
{
    for (const auto &[id, placed] : breakpoints_)
        if (placed.number != 0 && placed.number == event["bkptno"].number())
            return id;
    return std::nullopt;
}

} // namespace danbi::debug_client
