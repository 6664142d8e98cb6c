// All who watch a run: the viewer that started it, those that have attached, and the trace file.
#pragma once

#include "observe/client.h"
#include "observe/listener.h"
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

    // Before the run starts. They throw Error.
    void admit(int socket, bool owns_run);
    void listen(const std::string &path);
    void trace(const std::string &path);

    // What to sleep on, and for how long at most.
    std::vector<pollfd> interests() const;
    Nanos patience() const;

    // After each sleep, with what poll has said of the interests.
    void tend(std::span<const pollfd> polled);
    void send_samples();
    void tell_all(std::string_view line);

    // At the end, in this order. After a crash the kernels' locks may be held, so probes are left alone.
    void send_last_catches(bool crashed);
    void close_trace(); // throws Error
    void say_goodbye(const Stats &stats, const std::function<bool()> &must_hurry);

private:
    void hear(Client &client);
    void obey_commands();
    void announce_pause();
    void see_off_leavers();
    void collect_calls();
    void send_calls();
    static void send_catches(Client &client);

    ObservedRun &engine_;
    const std::string program_;
    const std::vector<GraphFile> files_;
    std::list<Client> clients_;
    std::optional<Listener> listener_;
    bool accepts_ = true; // false for a while if that fails, which poll would only keep reporting
    std::optional<TraceFile> trace_;
    bool told_of_pause_ = false;

    bool collects_calls_ = false;
    std::vector<std::string> calls_; // by thread, as the protocol packs them
    std::vector<Nanos> calls_end_;
    std::uint64_t calls_dropped_ = 0;
    Nanos fills_traced_at_ = 0;
};

} // namespace danbi::runtime
