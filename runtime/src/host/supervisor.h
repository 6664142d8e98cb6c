// The main thread of a running program. It tends the engine, and stands between it and the world: signals,
// messages, viewers, the statistics file and the summary.
#pragma once

#include "cluster/cluster.h"
#include "engine/engine.h"
#include "host/launch_link.h"
#include "host/options.h"
#include "host/progress_line.h"
#include "host/signals.h"
#include "host/standard_error.h"
#include "observe/recording.h"
#include "observe/server.h"

namespace danbi::runtime {

struct ProgramFacts {
    std::string name;
    std::vector<GraphFile> files;
    bool uses_standard_streams = false;

    // Of a rank. Not every one has a launcher.
    Cluster *cluster = nullptr;
    const LaunchLink *launcher = nullptr;
};

class Supervisor {
public:
    // Throws Error if a file of the options cannot be made, so that no run is made in vain.
    Supervisor(Engine &engine, ProgramFacts program, const Options &options);

    // Does not return if a kernel crashes, or hangs after the run was cancelled.
    ExitStatus run();

private:
    void say(std::string_view text);
    void tend();
    void obey_interrupts();
    void tend_cluster();
    void await_other_ranks();
    [[noreturn]] void leave_to_rank_0(const std::optional<Event> &crash);
    void publish_events();
    void check_standard_output(const std::optional<std::string> &fault);
    void give_up_on_hung_kernels();
    void give_up_on_stalled_output();
    [[noreturn]] void report_crash(const Crash &crash);
    [[noreturn]] void leave_kernels_behind(const std::optional<Event> &crash = {});
    bool close_files(const Stats &stats);
    ExitStatus close(const Stats &stats, ExitStatus status);

    Engine &engine_;
    Run &run_;
    const std::string program_;
    const Options &options_;
    Cluster *const cluster_;
    const LaunchLink *const launcher_;
    const bool speaks_; // other ranks leave that to rank 0
    Server server_;
    std::optional<OutputFile> stats_file_;
    std::optional<Recording> recording_;
    StandardError messages_;
    ProgressLine progress_;
    Signals signals_;

    int interrupts_obeyed_ = 0;
    bool output_lost_ = false;
    Nanos next_sample_ = 0;
    Nanos cancelled_at_ = 0;
};

} // namespace danbi::runtime
