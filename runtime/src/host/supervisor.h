// The supervisor is a running program's main thread. It tends the engine, and decides how the run ends when a
// signal comes, or a kernel crashes or hangs.
#pragma once

#include "host/ranks.h"
#include "host/reporter.h"
#include "host/signals.h"

#include <map>

namespace danbi::runtime {

class Supervisor {
public:
    // Throws Error. `others` is null unless this process is a rank.
    Supervisor(Engine &engine, ProgramFacts program, const Options &options, OtherRanks *others = nullptr);

    // Starts the engine, and returns when its kernels have ended. If a kernel crashes, or hangs after a
    // cancel, the process ends here instead.
    void run();

    // Sleeps until there is news, and acts on it. run() repeats this.
    void poll();

    // Makes the last report, and returns the exit status.
    ExitStatus report(const Stats &stats, ExitStatus status);

    // Reports what it can, and ends the process with threads still in kernel code.
    [[noreturn]] void abandon(const std::optional<Event> &crash = {});

    Reporter &reporter() { return reporter_; }
    const Signals &signals() const { return signals_; }

private:
    void mention_awaited_headers();
    void obey_interrupts();
    void check_standard_output(const std::optional<std::string> &fault);
    void give_up_on_hung_kernels();
    void give_up_on_stalled_output();
    [[noreturn]] void report_crash(const Crash &crash);

    Engine &engine_;
    Run &run_;
    OtherRanks *const others_;
    const bool quiet_;
    Signals signals_; // The handlers come first, so that no signal leaves the reporter's files behind.
    Reporter reporter_;

    int interrupts_obeyed_ = 0;
    bool output_lost_ = false;
    Nanos next_sample_ = 0;
    Nanos cancelled_at_ = 0;
    std::map<const AwaitedSignal *, Nanos> mentions_due_;
};

} // namespace danbi::runtime
