// Supervises one rank's part of a run, and ends it in step with the other ranks and with the launcher.
#pragma once

#include "cluster/cluster.h"
#include "host/mpi/launch_link.h"
#include "host/supervisor.h"

namespace danbi::runtime {

class RankSupervisor final : OtherRanks {
public:
    // Throws Error. `launcher` is null on another machine, and under the user's own mpirun.
    RankSupervisor(Engine &engine, Cluster &cluster, const LaunchLink *launcher, ProgramFacts program,
                   const Options &options);

    ExitStatus run();

private:
    Nanos patience() const override { return cluster_.patience(); }
    void poll() override;
    void leave_report_to_rank_0(const std::optional<Event> &crash) override;
    void abandon(ExitStatus status) override;

    Engine &engine_;
    Cluster &cluster_;
    const LaunchLink *const launcher_;
    const bool reaches_terminal_; // What this rank prints surely reaches the user.
    Supervisor supervisor_;
};

} // namespace danbi::runtime
