// Serves the protocol of docs/protocol.md to the client that started the run and to those that attach, and
// feeds the trace file. Only the supervisor's thread calls it.
#pragma once

#include "observe/client.h"
#include "observe/connection.h"
#include "observe/messages.h"
#include "observe/trace_file.h"

#include <functional>
#include <list>
#include <span>

namespace danbi::runtime {

class ObservedRun;

class Server {
public:
    Server(ObservedRun &engine, std::string program, std::vector<GraphFile> files);

    // These three are called before the run starts, and throw Error.
    void add_client(int socket, bool owns_run);
    void listen(const std::string &path);
    void trace(const std::string &path);

    // Sends the greeting, and waits until the first client has sent something, which stays unread.
    void await_first_command(const std::function<bool()> &must_stop);

    // The supervisor polls these entries for at most this long, and then passes them to handle_events().
    std::vector<pollfd> poll_entries() const;
    Nanos poll_timeout() const;

    void handle_events(std::span<const pollfd> polled);
    void send_samples();
    void broadcast(std::string_view line);

    // These three are called at the run's end, in this order. After a crash the kernels' locks may be held,
    // so probes are not read. close_trace() throws Error.
    void flush_calls_and_probes(bool crashed);
    void close_trace();
    void send_end(const Stats &stats, const std::function<bool()> &must_hurry);

private:
    void read_commands(Client &client);
    void execute_commands();
    bool must_hold_set(Client &client) const;
    void report_changes(const Client *asker = nullptr);
    void report_pause();
    void remove_closed_clients();
    void collect_calls();
    void send_calls();
    static void send_probe_items(Client &client, bool is_last = false);

    ObservedRun &engine_;
    const std::string program_;
    const std::vector<GraphFile> files_;
    std::list<Client> clients_;
    std::optional<Listener> listener_;
    // After accept() has failed, the listener is not polled until the next sample, or the loop would spin.
    bool accepts_ = true;
    std::optional<TraceFile> trace_;
    bool pause_reported_ = false;

    bool collects_calls_ = false;
    std::vector<std::string> calls_; // Each thread's unsent calls are kept packed.
    std::vector<Nanos> calls_end_;
    std::uint64_t calls_dropped_ = 0;
    Nanos fills_traced_at_ = 0;
};

} // namespace danbi::runtime
