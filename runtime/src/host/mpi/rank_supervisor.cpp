#include "host/mpi/rank_supervisor.h"

#include "host/standard_output.h"

namespace danbi::runtime {

RankSupervisor::RankSupervisor(Engine &engine, Cluster &cluster, const LaunchLink *launcher,
                               ProgramFacts program, const Options &options)
    : engine_(engine),
      cluster_(cluster),
      launcher_(launcher),
      reaches_terminal_(launcher || options.launcher.empty()),
      supervisor_(engine, std::move(program), options, this)
{}

ExitStatus RankSupervisor::run()
{
    cluster_.progress().start([] { poll_standard_output(); });
    if (launcher_ && cluster_.rank() == 0)
        launcher_->report({RankNews::Kind::runs});
    supervisor_.run();
    cluster_.finish();
    while (!cluster_.has_finished())
        supervisor_.poll();
    poll();
    engine_.run().settle_files();
    cluster_.share_last_events();
    return supervisor_.report(engine_.stats(true), engine_.run().status());
}

void RankSupervisor::poll()
{
    cluster_.poll();
    if (const auto &abandonment = cluster_.abandonment()) {
        if (cluster_.rank() == 0) {
            if (abandonment->crash && !abandonment->is_printed)
                supervisor_.reporter().say(line_for(*abandonment->crash));
            supervisor_.abandon(abandonment->crash);
        }
        engine_.run().settle_files(true);
        poll_standard_output();
        _exit(exit_finished);
    }
    if (launcher_ && supervisor_.signals().parent_gave_notice()) {
        if (cluster_.rank() == 0) {
            engine_.run().fail("", "a rank was killed or cannot be reached, so mpirun ends them all");
            engine_.run().settle_files();
            launcher_->report({RankNews::Kind::ends, supervisor_.report(engine_.stats(true), exit_failed)});
        }
        _exit(exit_failed);
    }
}

// Once this process has ended, mpirun kills the others. So it waits a while for rank 0 to write its files.
void RankSupervisor::leave_report_to_rank_0(const std::optional<Event> &crash)
{
    if (cluster_.rank() == 0)
        return;
    supervisor_.reporter().messages().send(100);
    cluster_.abandon({crash, reaches_terminal_});
    for (const Nanos deadline = now() + 4 * second; now() < deadline && !cluster_.hears_abandonment();)
        ::poll(nullptr, 0, 1);
    _exit(cluster_.abandonment() ? exit_finished : exit_failed);
}

void RankSupervisor::abandon(ExitStatus status)
{
    if (launcher_)
        launcher_->report({RankNews::Kind::abandons, status});
    cluster_.abandon({});
}

} // namespace danbi::runtime
