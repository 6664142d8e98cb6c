#include "observe/server.h"

#include "execution/run.h"
#include "observe/commands.h"
#include "observe/observed_run.h"
#include "observe/stepper.h"

#include <algorithm>

namespace danbi::runtime {

namespace {

constexpr std::size_t most_viewers = 16;
constexpr std::size_t most_waiting_commands = 1 << 16;

// A viewer that is further behind gets no calls and no answers until it has caught up.
constexpr std::size_t tolerated_backlog = std::size_t{16} << 20;

} // namespace

Server::Server(ObservedRun &engine, std::string program, std::vector<GraphFile> files)
    : engine_(engine),
      program_(std::move(program)),
      files_(std::move(files)),
      calls_(engine.thread_names().size()),
      calls_end_(calls_.size())
{}

void Server::admit(int socket, bool owns_run)
{
    Connection &link = clients_.emplace_back(socket, owns_run).link;
    link.send(hello_json(program_, engine_.thread_names()));
    if (engine_.stepper().is_paused())
        link.send(paused_json(engine_.stepper().pause_state(), engine_.stats(false)));
}

void Server::listen(const std::string &path)
{
    listener_.emplace(path);
}

void Server::trace(const std::string &path)
{
    trace_.emplace(path, engine_.run().files.guard, engine_.whole_graph(), program_, engine_.thread_names());
    collect_calls();
}

std::vector<pollfd> Server::interests() const
{
    std::vector<pollfd> interests{{listener_ && accepts_ ? listener_->descriptor() : -1, POLLIN, 0}};
    for (const Client &client : clients_)
        interests.push_back(client.link.interest());
    return interests;
}

Nanos Server::patience() const
{
    const auto can_be_obeyed = [](const Client &client) {
        return !client.commands.empty() && client.link.backlog() < tolerated_backlog;
    };
    if (engine_.stepper().is_settling())
        return millisecond;
    if (std::ranges::any_of(clients_, can_be_obeyed))
        return 0;
    return clients_.empty() && accepts_ ? second : sample_period;
}

void Server::tend(std::span<const pollfd> polled)
{
    auto result = polled.begin() + 1;
    for (Client &client : clients_)
        if ((result++)->revents != 0)
            hear(client);
    announce_pause();
    obey_commands();
    see_off_leavers();
    collect_calls();

    if (polled.front().revents == 0)
        return;
    const int socket = listener_->accept();
    accepts_ = socket >= 0;
    if (accepts_ && clients_.size() < most_viewers)
        admit(socket, false);
    else if (accepts_)
        Connection(socket).send(refused_json(concat("the run already has ", most_viewers, " viewers")));
}

void Server::hear(Client &client)
{
    for (std::string &line : client.link.exchange()) {
        if (line == "stop")
            engine_.stop();
        else if (line == "cancel")
            engine_.run().cancel();
        else if (!line.empty())
            client.commands.push_back(std::move(line));
    }
    if (client.commands.size() > most_waiting_commands)
        client.link.close();
}

// A few at a time, so that no viewer keeps the supervisor from its other duties.
void Server::obey_commands()
{
    constexpr int most_at_once = 64;
    const Stepper &stepper = engine_.stepper();
    for (Client &client : clients_) {
        for (int i = 0; i < most_at_once && !client.commands.empty() && !stepper.is_settling() &&
                        client.link.backlog() < tolerated_backlog;
             ++i) {
            const bool wanted_calls = client.wants_calls;
            obey(client.commands.front(), client, engine_, files_);
            client.commands.pop_front();
            if (client.wants_calls != wanted_calls)
                collect_calls();
            announce_pause();
        }
    }
}

void Server::announce_pause()
{
    Stepper &stepper = engine_.stepper();
    if (!stepper.is_paused() && !stepper.is_settling() && std::exchange(told_of_pause_, false))
        tell_all(resumed_json());
    const std::optional<PauseState> halt = stepper.poll();
    if (!halt)
        return;
    told_of_pause_ = true;
    collect_calls();
    send_calls();
    for (Client &client : clients_)
        send_catches(client);
    tell_all(paused_json(*halt, engine_.stats(false)));
}

void Server::see_off_leavers()
{
    const auto has_left = [this](Client &client) {
        const bool is_served =
            client.commands.empty() && client.link.backlog() == 0 && !engine_.stepper().is_settling();
        if (client.link.has_said_all() && (is_served || client.owns_run))
            client.link.close();
        if (!client.link.is_open() && client.owns_run)
            engine_.run().cancel();
        return !client.link.is_open();
    };
    const auto is_steered = [this] { return std::ranges::any_of(clients_, &Client::steers); };
    const bool was_steered = is_steered();
    if (clients_.remove_if(has_left) > 0 && (clients_.empty() || (was_steered && !is_steered())))
        engine_.stepper().let_go();
}

void Server::collect_calls()
{
    const bool for_viewers = std::ranges::any_of(clients_, &Client::wants_calls);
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

void Server::send_calls()
{
    for (Client &client : clients_) {
        if (!client.wants_calls)
            continue;
        client.calls_missed += calls_dropped_;
        for (std::size_t thread = 0; thread < calls_.size(); ++thread) {
            // The last ones must go, or nothing would declare what is missing.
            if (client.link.backlog() >= tolerated_backlog && !engine_.run().done())
                client.calls_missed += calls_[thread].size() / packed_call_size;
            else if (!calls_[thread].empty() || (engine_.run().done() && client.calls_missed > 0))
                client.link.send(calls_json(thread, calls_[thread], client.calls_missed));
        }
    }
    calls_dropped_ = 0;
    for (std::string &packed : calls_)
        packed.clear();
}

void Server::send_catches(Client &client)
{
    for (auto &[id, probe] : client.probes)
        if (client.link.backlog() < tolerated_backlog)
            if (const std::optional<Capture> caught = probe.take())
                client.link.send(probe_json(id, *caught));
}

void Server::send_samples()
{
    accepts_ = true;
    std::string sample;
    for (Client &client : clients_) {
        if (client.link.backlog() > 0)
            continue;
        if (sample.empty())
            sample = stats_json(engine_.stats(false), "sample");
        client.link.send(sample);
        send_catches(client);
    }
    send_calls();
}

void Server::tell_all(std::string_view line)
{
    for (Client &client : clients_)
        client.link.send(line);
}

void Server::send_last_catches(bool crashed)
{
    collect_calls();
    send_calls();
    if (!crashed)
        std::ranges::for_each(clients_, send_catches);
}

void Server::close_trace()
{
    if (const std::uint64_t dropped = trace_ ? trace_->close() : 0; dropped > 0)
        engine_.run().log.add({Event::Kind::warning, "",
                               concat("the trace lacks ", counted(dropped, "call"),
                                      ": it keeps the first 2,000,000 events, if the disk keeps up")});
}

// It waits for as long as some viewer takes something every second, but not for ever.
void Server::say_goodbye(const Stats &stats, const std::function<bool()> &must_hurry)
{
    listener_.reset();
    tell_all(stats_json(stats, "end"));
    for (const Nanos deadline = now() + 10 * second; now() < deadline && !must_hurry();) {
        std::vector<pollfd> behind;
        for (const Client &client : clients_)
            if (client.link.backlog() > 0)
                behind.push_back({client.link.interest().fd, POLLOUT, 0});
        if (behind.empty() || poll(behind.data(), behind.size(), 1000) == 0)
            break;
        for (Client &client : clients_)
            client.link.send("");
    }
    for (Client &client : clients_)
        client.link.close();
}

} // namespace danbi::runtime
