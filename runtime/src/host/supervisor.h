// The main thread of a running program. It tends the engine, and stands between it and the world: signals,
// messages, the viewer, the statistics file and the summary.
#pragma once

#include "engine/engine.h"
#include "host/options.h"
#include "host/signals.h"
#include "monitor/viewer_link.h"

namespace danbi::runtime {

class Supervisor {
public:
    // Throws Error if the statistics could not be written, so that no run is made in vain.
    Supervisor(Engine &engine, std::string program, const Options &options);

    // Does not return if a kernel crashes, or hangs after the run was cancelled.
    ExitStatus run();

private:
    void obey_interrupts();
    void obey_viewer();
    void publish_events();
    void publish_sample();
    void check_standard_output(const std::optional<std::string> &fault);
    void give_up_on_hung_kernels();
    [[noreturn]] void report_crash(const Crash &crash);
    [[noreturn]] void leave_kernels_behind(const char *status);
    ExitStatus close(const Stats &stats, ExitStatus status);

    Engine &engine_;
    Run &run_;
    const std::string program_;
    const Options &options_;
    ViewerLink viewer_;
    int stats_file_ = -1;
    Signals signals_;

    int interrupts_obeyed_ = 0;
    bool output_lost_ = false;
    Nanos next_sample_ = 0;
    Nanos cancelled_at_ = 0;
};

} // namespace danbi::runtime
