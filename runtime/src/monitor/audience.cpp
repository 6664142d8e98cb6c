#include "monitor/audience.h"

#include "engine/engine.h"
#include "monitor/commands.h"

#include <algorithm>

namespace danbi::runtime {

namespace {

constexpr std::size_t most_viewers = 16;
constexpr std::size_t most_waiting_commands = 1 << 16;

// A viewer that is further behind gets no calls and no answers until it has caught up.
constexpr std::size_t tolerated_backlog = std::size_t{16} << 20;

} // namespace

Audience::Audience(Engine &engine, std::string program, std::vector<GraphFile> files)
    : engine_(engine),
      program_(std::move(program)),
      files_(std::move(files)),
      calls_(engine.thread_names().size()),
      calls_end_(calls_.size())
{}

void Audience::admit(int socket, bool owns_run)
{
    ViewerLink &link = viewers_.emplace_back(socket, owns_run).link;
    link.send(hello_json(program_, engine_.thread_names()));
    if (engine_.stepper().is_paused())
        link.send(halt_json(engine_.stepper().halt(), engine_.stats(false)));
}

void Audience::listen(const std::string &path)
{
    listener_.emplace(path);
}

void Audience::trace(const std::string &path)
{
    trace_.emplace(path, engine_.run().files.guard,
                   engine_.partners ? engine_.partners->whole_graph() : engine_.run(), program_,
                   engine_.thread_names());
    collect_calls();
}

std::vector<pollfd> Audience::interests() const
{
    std::vector<pollfd> interests{{listener_ && accepts_ ? listener_->descriptor() : -1, POLLIN, 0}};
    for (const Viewer &viewer : viewers_)
        interests.push_back(viewer.link.interest());
    return interests;
}

Nanos Audience::patience() const
{
    const auto can_be_obeyed = [](const Viewer &viewer) {
        return !viewer.commands.empty() && viewer.link.backlog() < tolerated_backlog;
    };
    if (engine_.stepper().is_settling())
        return millisecond;
    if (std::ranges::any_of(viewers_, can_be_obeyed))
        return 0;
    return viewers_.empty() && accepts_ ? second : sample_period;
}

void Audience::tend(std::span<const pollfd> polled)
{
    auto result = polled.begin() + 1;
    for (Viewer &viewer : viewers_)
        if ((result++)->revents != 0)
            hear(viewer);
    announce_pause();
    obey_commands();
    see_off_leavers();
    collect_calls();

    if (polled.front().revents == 0)
        return;
    const int socket = listener_->accept();
    accepts_ = socket >= 0;
    if (accepts_ && viewers_.size() < most_viewers)
        admit(socket, false);
    else if (accepts_)
        ViewerLink(socket).send(refused_json(concat("the run already has ", most_viewers, " viewers")));
}

void Audience::hear(Viewer &viewer)
{
    for (std::string &line : viewer.link.exchange()) {
        if (line == "stop")
            engine_.stop();
        else if (line == "cancel")
            engine_.run().cancel();
        else if (!line.empty())
            viewer.commands.push_back(std::move(line));
    }
    if (viewer.commands.size() > most_waiting_commands)
        viewer.link.close();
}

// A few at a time, so that no viewer keeps the supervisor from its other duties.
void Audience::obey_commands()
{
    constexpr int most_at_once = 64;
    const Stepper &stepper = engine_.stepper();
    for (Viewer &viewer : viewers_) {
        for (int i = 0; i < most_at_once && !viewer.commands.empty() && !stepper.is_settling() &&
                        viewer.link.backlog() < tolerated_backlog;
             ++i) {
            const bool wanted_calls = viewer.wants_calls;
            obey(viewer.commands.front(), viewer, engine_, files_);
            viewer.commands.pop_front();
            if (viewer.wants_calls != wanted_calls)
                collect_calls();
            announce_pause();
        }
    }
}

void Audience::announce_pause()
{
    Stepper &stepper = engine_.stepper();
    if (!stepper.is_paused() && !stepper.is_settling() && std::exchange(told_of_pause_, false))
        tell_all(resumed_json());
    const std::optional<Halt> halt = stepper.tend();
    if (!halt)
        return;
    told_of_pause_ = true;
    collect_calls();
    send_calls();
    for (Viewer &viewer : viewers_)
        send_catches(viewer);
    tell_all(halt_json(*halt, engine_.stats(false)));
}

void Audience::see_off_leavers()
{
    const auto has_left = [this](Viewer &viewer) {
        const bool is_served =
            viewer.commands.empty() && viewer.link.backlog() == 0 && !engine_.stepper().is_settling();
        if (viewer.link.has_said_all() && (is_served || viewer.owns_run))
            viewer.link.close();
        if (!viewer.link.is_open() && viewer.owns_run)
            engine_.run().cancel();
        return !viewer.link.is_open();
    };
    const auto is_steered = [this] { return std::ranges::any_of(viewers_, &Viewer::steers); };
    const bool was_steered = is_steered();
    if (viewers_.remove_if(has_left) > 0 && (viewers_.empty() || (was_steered && !is_steered())))
        engine_.stepper().let_go();
}

void Audience::collect_calls()
{
    const bool for_viewers = std::ranges::any_of(viewers_, &Viewer::wants_calls);
    if (!std::exchange(collects_calls_, for_viewers || trace_) && !collects_calls_)
        return;
    const Run &run = engine_.run();
    const auto take = [&](std::size_t thread, Call call) {
        // A call that has outlasted a pause would seem to begin before those that it followed.
        call.start = std::max(call.start, calls_end_[thread]);
        calls_end_[thread] = call.start + call.duration;
        if (trace_)
            trace_->add(thread, call);
        if (for_viewers)
            pack_call(calls_[thread], call);
    };
    const std::uint64_t dropped = engine_.drain_calls(collects_calls_, take);
    calls_dropped_ += for_viewers ? dropped : 0;
    if (trace_)
        trace_->note_dropped(dropped);
    if (trace_ && run.clock_runs() && (run.done() || now() - fills_traced_at_ > millisecond)) {
        fills_traced_at_ = now();
        trace_->add_fills(fills_traced_at_ - run.started_at());
    }
}

void Audience::send_calls()
{
    for (Viewer &viewer : viewers_) {
        if (!viewer.wants_calls)
            continue;
        viewer.calls_missed += calls_dropped_;
        for (std::size_t thread = 0; thread < calls_.size(); ++thread) {
            // The last ones must go, or nothing would declare what is missing.
            if (viewer.link.backlog() >= tolerated_backlog && !engine_.done())
                viewer.calls_missed += calls_[thread].size() / packed_call_size;
            else if (!calls_[thread].empty() || (engine_.done() && viewer.calls_missed > 0))
                viewer.link.send(calls_json(thread, calls_[thread], viewer.calls_missed));
        }
    }
    calls_dropped_ = 0;
    for (std::string &packed : calls_)
        packed.clear();
}

void Audience::send_catches(Viewer &viewer)
{
    for (auto &[id, probe] : viewer.probes)
        if (viewer.link.backlog() < tolerated_backlog)
            if (const std::optional<Catch> caught = probe.take())
                viewer.link.send(probe_json(id, *caught));
}

void Audience::send_samples()
{
    accepts_ = true;
    std::string sample;
    for (Viewer &viewer : viewers_) {
        if (viewer.link.backlog() > 0)
            continue;
        if (sample.empty())
            sample = stats_json(engine_.stats(false), "sample");
        viewer.link.send(sample);
        send_catches(viewer);
    }
    send_calls();
}

void Audience::tell_all(std::string_view line)
{
    for (Viewer &viewer : viewers_)
        viewer.link.send(line);
}

void Audience::send_last_catches(bool crashed)
{
    collect_calls();
    send_calls();
    if (!crashed)
        std::ranges::for_each(viewers_, send_catches);
}

void Audience::close_trace()
{
    if (const std::uint64_t dropped = trace_ ? trace_->close() : 0; dropped > 0)
        engine_.run().journal.add({Event::Kind::warning, "",
                                   concat("the trace lacks ", counted(dropped, "call"),
                                          ": it keeps the first 2,000,000 events, if the disk keeps up")});
}

// It waits for as long as some viewer takes something every second, but not for ever.
void Audience::say_goodbye(const Stats &stats, const std::function<bool()> &must_hurry)
{
    listener_.reset();
    tell_all(stats_json(stats, "end"));
    for (const Nanos deadline = now() + 10 * second; now() < deadline && !must_hurry();) {
        std::vector<pollfd> behind;
        for (const Viewer &viewer : viewers_)
            if (viewer.link.backlog() > 0)
                behind.push_back({viewer.link.interest().fd, POLLOUT, 0});
        if (behind.empty() || poll(behind.data(), behind.size(), 1000) == 0)
            break;
        for (Viewer &viewer : viewers_)
            viewer.link.send("");
    }
    for (Viewer &viewer : viewers_)
        viewer.link.close();
}

} // namespace danbi::runtime
