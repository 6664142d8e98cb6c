#include "observe/server.h"

#include "base/json_object.h"
#include "execution/run.h"
#include "observe/commands.h"
#include "observe/live_params.h"
#include "observe/observed_run.h"
#include "observe/stepper.h"

#include <algorithm>

namespace danbi::runtime {

namespace {

constexpr std::size_t most_clients = 16;
constexpr std::size_t most_waiting_commands = 1 << 16;

// A client that is further behind than this gets no calls and no answers until it has caught up.
constexpr std::size_t tolerated_backlog = std::size_t{16} << 20;

// The first source's part comes last, so that a viewer then has them all.
void send_sweep(Connection &connection, std::uint64_t id, const Sweep::Result &result)
{
    for (std::size_t part = result.parts.size(); part-- > 0;) {
        JsonObject start = JsonObject("probe").count("id", id).count("part", part);
        if (result.edge)
            start.count("edge", *result.edge);
        connection.send(items_json(start, result.parts[part]));
    }
}

} // namespace

Server::Server(ObservedRun &engine, std::string program, std::vector<GraphFile> files)
    : engine_(engine),
      program_(std::move(program)),
      files_(std::move(files)),
      calls_(engine.thread_names().size()),
      calls_end_(calls_.size())
{}

void Server::add_client(int socket, bool owns_run)
{
    Connection &connection = clients_.emplace_back(socket, owns_run).connection;
    connection.send(
        hello_json(program_, engine_.thread_names(), engine_.live_params, engine_.processes_to_debug()));
    if (engine_.stepper().is_paused())
        connection.send(paused_json(engine_.stepper().pause_state(), engine_.stats(false)));
}

void Server::await_first_command(const std::function<bool()> &must_stop)
{
    while (!clients_.empty() && clients_.front().connection.is_open() && !must_stop()) {
        pollfd entry = clients_.front().connection.poll_entry();
        if (poll(&entry, 1, 100) > 0 && (entry.revents & ~POLLOUT) != 0)
            return;
        clients_.front().connection.send("");
    }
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

std::vector<pollfd> Server::poll_entries() const
{
    // Each `danbi set` leaves in a moment, so a crowd of them wait their turns and are not refused.
    const auto may_leave_soon = [](const Client &client) {
        return (client.only_sets || !client.has_spoken) && now() - client.joined_at < second;
    };
    const bool awaits_room = clients_.size() >= most_clients && std::ranges::any_of(clients_, may_leave_soon);
    std::vector<pollfd> poll_entries{
        {listener_ && accepts_ && !awaits_room ? listener_->descriptor() : -1, POLLIN, 0}};
    for (const Client &client : clients_)
        poll_entries.push_back(client.connection.poll_entry());
    return poll_entries;
}

Nanos Server::poll_timeout() const
{
    const auto has_runnable_command = [](const Client &client) {
        return !client.commands.empty() && client.connection.backlog() < tolerated_backlog;
    };
    if (engine_.stepper().is_settling() || std::ranges::any_of(clients_, &Client::set_held_since))
        return millisecond;
    if (std::ranges::any_of(clients_, has_runnable_command))
        return 0;
    return clients_.empty() && accepts_ ? second : sample_period;
}

void Server::handle_events(std::span<const pollfd> polled)
{
    auto result = polled.begin() + 1;
    for (Client &client : clients_)
        if ((result++)->revents != 0)
            read_commands(client);
    report_pause();
    execute_commands();
    report_changes();
    remove_closed_clients();
    collect_calls();

    if (polled.front().revents == 0)
        return;
    const int socket = listener_->accept();
    accepts_ = socket >= 0;
    if (accepts_ && clients_.size() < most_clients)
        add_client(socket, false);
    else if (accepts_)
        Connection(socket).send(refused_json(concat("the run already has ", most_clients, " viewers")));
}

void Server::read_commands(Client &client)
{
    for (std::string &line : client.connection.exchange()) {
        client.only_sets = Connection::is_set(line) && (client.only_sets || !client.has_spoken);
        client.has_spoken = true;
        if (line == "stop")
            engine_.stop();
        else if (line == "cancel")
            engine_.run().cancel();
        else if (!line.empty())
            client.commands.push_back(std::move(line));
    }
    if (client.commands.size() > most_waiting_commands)
        client.connection.close();
}

// Executes only a few commands of each client at a time, so that none can starve the supervisor's loop.
void Server::execute_commands()
{
    constexpr int most_at_once = 64;
    const Stepper &stepper = engine_.stepper();
    for (Client &client : clients_) {
        const Nanos deadline = now() + 10 * millisecond; // A change waits for kernels, and for other ranks.
        for (int i = 0; i < most_at_once && !client.commands.empty() && !stepper.is_settling() &&
                        client.connection.backlog() < tolerated_backlog;
             ++i) {
            const bool sets = Connection::is_set(client.commands.front());
            if (sets && (now() > deadline || must_hold_set(client)))
                break;
            const bool wanted_calls = client.wants_calls;
            if (execute_command(client.commands.front(), client, engine_, files_) && sets)
                report_changes(&client);
            client.commands.pop_front();
            if (client.wants_calls != wanted_calls)
                collect_calls();
            report_pause();
        }
    }
}

// A kernel can refuse a change only after its init hook. One that waits there for long is not awaited.
bool Server::must_hold_set(Client &client) const
{
    if (client.set_held_since == 0)
        client.set_held_since = now();
    if (engine_.run().started() || now() - client.set_held_since > 2 * second)
        client.set_held_since = 0;
    return client.set_held_since != 0;
}

void Server::report_changes(const Client *asker)
{
    const std::vector<Assignment> news =
        engine_.live_params ? engine_.live_params->take_news() : std::vector<Assignment>();
    for (Client &client : clients_) {
        for (const auto &[name, value] : news)
            client.unsent_values[name] = value;
        if (&client == asker || (!client.unsent_values.empty() && client.connection.backlog() == 0))
            client.connection.send(changed_json(std::exchange(client.unsent_values, {}), &client == asker));
    }
}

void Server::report_pause()
{
    Stepper &stepper = engine_.stepper();
    if (!stepper.is_paused() && !stepper.is_settling() && std::exchange(pause_reported_, false))
        broadcast(JsonObject("resumed").line());
    const std::optional<PauseState> pause = stepper.poll();
    if (!pause)
        return;
    pause_reported_ = true;
    collect_calls();
    send_calls();
    for (Client &client : clients_)
        send_probe_items(client);
    broadcast(paused_json(*pause, engine_.stats(false)));
}

void Server::remove_closed_clients()
{
    const auto is_closed = [this](Client &client) {
        const bool is_served =
            client.commands.empty() && client.connection.backlog() == 0 && !engine_.stepper().is_settling();
        if (client.connection.is_at_eof() && (is_served || client.owns_run))
            client.connection.close();
        if (!client.connection.is_open() && client.owns_run)
            engine_.run().cancel();
        return !client.connection.is_open();
    };
    const auto is_controlled = [this] { return std::ranges::any_of(clients_, &Client::controls_run); };
    const bool was_controlled = is_controlled();
    const auto is_viewed = [this] { return !std::ranges::all_of(clients_, &Client::only_sets); };
    const bool was_viewed = is_viewed();
    if (clients_.remove_if(is_closed) > 0 &&
        ((was_viewed && !is_viewed()) || (was_controlled && !is_controlled())))
        engine_.stepper().let_go();
}

void Server::collect_calls()
{
    const bool for_clients = std::ranges::any_of(clients_, &Client::wants_calls);
    if (!std::exchange(collects_calls_, for_clients || trace_) && !collects_calls_)
        return;
    const Run &run = engine_.run();
    const auto take = [&](std::size_t thread, Call call) {
        // A call that has outlasted a pause would seem to begin before those that it followed.
        call.start = std::max(call.start, calls_end_[thread]);
        calls_end_[thread] = call.start + call.duration;
        if (trace_)
            trace_->add(thread, call);
        if (for_clients)
            pack_call(calls_[thread], call);
    };
    const std::uint64_t dropped = engine_.drain_calls(collects_calls_, take);
    calls_dropped_ += for_clients ? dropped : 0;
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
            // At the run's end even a slow client is sent its calls, since only they say how many it missed.
            if (client.connection.backlog() >= tolerated_backlog && !engine_.run().done())
                client.calls_missed += calls_[thread].size() / packed_call_size;
            else if (!calls_[thread].empty() || (engine_.run().done() && client.calls_missed > 0))
                client.connection.send(calls_json(thread, calls_[thread], client.calls_missed));
        }
    }
    calls_dropped_ = 0;
    for (std::string &packed : calls_)
        packed.clear();
}

void Server::send_probe_items(Client &client, bool is_last)
{
    for (auto &[id, probe] : client.probes)
        if (client.connection.backlog() < tolerated_backlog)
            if (const std::optional<Capture> items = probe.take())
                client.connection.send(items_json(JsonObject("probe").count("id", id), *items));
    for (auto &[id, sweep] : client.sweeps)
        if (is_last || client.connection.backlog() < tolerated_backlog)
            if (const std::optional<Sweep::Result> result = sweep.take(is_last))
                send_sweep(client.connection, id, *result);
}

void Server::send_samples()
{
    accepts_ = true;
    std::string sample;
    for (Client &client : clients_) {
        if (client.connection.backlog() > 0)
            continue;
        if (sample.empty())
            sample = stats_json(engine_.stats(false), "sample");
        client.connection.send(sample);
        send_probe_items(client);
    }
    send_calls();
}

void Server::broadcast(std::string_view line)
{
    for (Client &client : clients_)
        client.connection.send(line);
}

void Server::flush_calls_and_probes(bool crashed)
{
    collect_calls();
    send_calls();
    if (!crashed)
        for (Client &client : clients_)
            send_probe_items(client, true);
}

void Server::close_trace()
{
    if (const std::uint64_t dropped = trace_ ? trace_->close() : 0; dropped > 0)
        engine_.run().log.add({Event::Kind::warning, "",
                               concat("the trace lacks ", counted(dropped, "call"),
                                      ": it keeps the first 2,000,000 events, if the disk keeps up")});
}

// Waits up to ten seconds for the clients to read their backlogs, unless none reads anything for a second.
void Server::send_end(const Stats &stats, const std::function<bool()> &must_hurry)
{
    listener_.reset();
    broadcast(stats_json(stats, "end"));
    for (const Nanos deadline = now() + 10 * second; now() < deadline && !must_hurry();) {
        std::vector<pollfd> behind;
        for (const Client &client : clients_)
            if (client.connection.backlog() > 0)
                behind.push_back({client.connection.poll_entry().fd, POLLOUT, 0});
        if (behind.empty() || poll(behind.data(), behind.size(), 1000) == 0)
            break;
        for (Client &client : clients_)
            client.connection.send("");
    }
    for (Client &client : clients_)
        client.connection.close();
}

} // namespace danbi::runtime
