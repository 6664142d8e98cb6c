// Runs a program as one of several ranks, from joining the others to its exit status.
#include "base/stop_signals.h"
#include "cluster/cluster.h"
#include "cluster/distribution.h"
#include "host/mpi/launch_link.h"
#include "host/mpi/launcher.h"
#include "host/setup.h"
#include "host/standard_streams.h"
#include "host/supervisor.h"
#include "host/tuner.h"

#include <algorithm>
#include <csignal>
#include <cstdio>

namespace danbi::runtime {

namespace {

// Rank 0 alone reads the descriptors, writes the files and serves the clients.
Options for_other_rank(const Options &options)
{
    return {.params = options.params,
            .workers = options.workers,
            .scheduler = options.scheduler,
            .strict = options.strict,
            .memory_limit = options.memory_limit,
            .latency = options.latency,
            .paused = options.paused,
            .debug = options.debug,
            .quiet = true,
            .launcher = options.launcher,
            .base = options.base};
}

// Supervises one rank's part of a run, and ends it in step with the other ranks and with the launcher.
class RankSupervisor final : OtherRanks {
public:
    // Throws Error. `launcher` is null on another machine, and under the user's own mpirun.
    RankSupervisor(Engine &engine, Cluster &cluster, const LaunchLink *launcher, ProgramFacts program,
                   const Options &options)
        : engine_(engine),
          cluster_(cluster),
          launcher_(launcher),
          reaches_terminal_(launcher || options.launcher.empty()),
          supervisor_(engine, std::move(program), options, this)
    {}

    ExitStatus run()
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

private:
    Nanos patience() const override { return cluster_.patience(); }

    void poll() override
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
                launcher_->report(
                    {RankNews::Kind::ends, supervisor_.report(engine_.stats(true), exit_failed)});
            }
            _exit(exit_failed);
        }
    }

    // Once this process has ended, mpirun kills the others. So it waits a while for rank 0 to write its
    // files.
    void leave_report_to_rank_0(const std::optional<Event> &crash) override
    {
        if (cluster_.rank() == 0)
            return;
        supervisor_.reporter().messages().send(100);
        cluster_.abandon({crash, reaches_terminal_});
        for (const Nanos deadline = now() + 4 * second; now() < deadline && !cluster_.hears_abandonment();)
            ::poll(nullptr, 0, 1);
        _exit(cluster_.abandonment() ? exit_finished : exit_failed);
    }

    void abandon(ExitStatus status) override
    {
        if (launcher_)
            launcher_->report({RankNews::Kind::abandons, status});
        cluster_.abandon({});
    }

    Engine &engine_;
    Cluster &cluster_;
    const LaunchLink *const launcher_;
    const bool reaches_terminal_; // What this rank prints surely reaches the user.
    Supervisor supervisor_;
};

class Rank {
public:
    Rank(const danbi_program &program, Options options, const LaunchLink *launcher)
        : program_(program),
          launcher_(launcher),
          transport_(open_mpi_transport()),
          rank_(transport_->rank()),
          traces_(!options.trace_path.empty()),
          options_(rank_ == 0 ? std::move(options) : for_other_rank(options))
    {}

    ExitStatus run(const char *const *built_in_defaults)
    {
        ExitStatus status = exit_finished;
        try {
            wire(built_in_defaults);
            assemble();
            status = supervisor_->run();
        } catch (const Refusal &refusal) {
            status = refusal.status;
        }
        if (launcher_)
            launcher_->report({RankNews::Kind::ends, status});
        transport_->close();
        // mpirun takes a nonzero status for a crash, so only rank 0 gives one, and only if no launcher can.
        return rank_ == 0 && !launcher_ ? status : exit_finished;
    }

private:
    struct Refusal {
        ExitStatus status;
    };

    // All ranks take the step, and get each other's results. If the step fails on one, all throw Refusal.
    std::vector<std::string> together(const std::function<Message()> &step)
    {
        Message mine;
        try {
            mine = Message()(exit_finished, step().bytes);
        } catch (const Error &error) {
            mine = Message()(error.status, std::string(error.what()));
        }
        std::vector<std::string> results = transport_->exchange(mine.bytes);
        for (std::size_t rank = 0; rank < results.size(); ++rank) {
            MessageReader result(results[rank]);
            const auto status = result.next<ExitStatus>();
            results[rank] = result.next<std::string>();
            if (status == exit_finished)
                continue;
            if (rank_ == 0)
                std::fprintf(stderr, "error: %s%s\n", rank == 0 ? "" : concat("on rank ", rank, ": ").c_str(),
                             results[rank].c_str());
            throw Refusal{status};
        }
        return results;
    }

    void wire(const char *const *built_in_defaults)
    {
        const std::vector<std::string> told = together([&] {
            if (rank_ == 0 && !options_.launcher.empty() && !launcher_)
                throw Error(exit_invalid,
                            "mpirun has put rank 0 on another machine, away from the files and the "
                            "terminal; start the run on one of its machines");
            return rank_ == 0 ? Message()(read_defaults(built_in_defaults, options_.defaults_fd)) : Message();
        });
        auto defaults = MessageReader(told[0]).next<std::vector<std::string>>();
        files_ = take_marked(defaults, '@');
        const std::vector<std::string> cpus = together([&] {
            runtime::wire(graph_, program_, defaults, options_);
            return Message{name_of_these_cpus()};
        });
        const std::string &mine = cpus[rank_];
        const std::string machine = mine.substr(0, mine.find(' ') + 1);
        const CpuShare share{static_cast<std::size_t>(std::ranges::count(std::span(cpus).first(rank_), mine)),
                             static_cast<std::size_t>(std::ranges::count(cpus, mine))};
        const auto neighbours =
            std::ranges::count_if(cpus, [&](const std::string &each) { return each.starts_with(machine); });
        settings_ = settings_for(options_, share, static_cast<std::size_t>(neighbours));
    }

    std::vector<Home> decide_homes(const std::vector<std::size_t> &workers)
    {
        estimate_rates(graph_.description);
        const Netlist netlist(graph_.description, settings_.placement.workers);
        return distribute(netlist, workload(netlist), workers, settings_);
    }

    Workload workload(const Netlist &netlist) const
    {
        if (options_.profile_path.empty())
            return estimate_workload(netlist);
        const MappedFile file(options_.profile_path, "the profile");
        return measured_workload(netlist, {static_cast<const char *>(file.data()), file.size()},
                                 options_.profile_path);
    }

    void assemble()
    {
        std::vector<std::size_t> workers;
        for (const std::string &told : together([&] { return Message()(settings_.placement.workers); }))
            workers.push_back(MessageReader(told).next<std::size_t>());
        const std::vector<std::string> homes =
            together([&] { return rank_ == 0 ? Message()(decide_homes(workers)) : Message(); });
        settings_.part = &part_.emplace(rank_, MessageReader(homes[0]).next<std::vector<Home>>());
        std::setvbuf(stdout, nullptr, _IOLBF, 0); // What several ranks print is then mixed by whole lines.
        try {
            together([&] { return engine_.emplace(std::move(graph_.description), settings_), Message(); });
        } catch (const Refusal &refusal) {
            together([&] { return write_stats_of_no_run(refusal.status, options_, settings_), Message(); });
            throw;
        }
        tuner_.emplace(program_, graph_, *engine_);
        use_change_files();
        cluster_.emplace(*engine_, *transport_, traces_);
        ProgramFacts facts{program_.name, std::move(files_), graph_.parameters.names_standard_stream(),
                           rank_ == 0, launcher_ ? launcher_->job() : getpgrp()};
        together([&] {
            return supervisor_.emplace(*engine_, *cluster_, launcher_, std::move(facts), options_), Message();
        });
    }

    void use_change_files()
    {
        Changes &changes = engine_->changes();
        const std::vector<std::string> told = together(
            [&] { return Message()(options_.replay_changes, changes.read_replay(options_.replay_changes)); });
        together([&] {
            MessageReader replay(told[0]);
            const auto path = replay.next<std::string>();
            changes.replay(path, replay.next<std::string>());
            changes.record_to(options_.record_changes);
            return Message();
        });
    }

    const danbi_program &program_;
    const LaunchLink *const launcher_;
    const std::unique_ptr<Transport> transport_;
    const std::size_t rank_;
    const bool traces_;
    const Options options_;
    std::vector<GraphFile> files_;
    danbi_graph graph_;
    std::optional<RankPart> part_;
    Settings settings_;
    std::optional<Engine> engine_;
    std::optional<Tuner> tuner_;
    std::optional<Cluster> cluster_;
    std::optional<RankSupervisor> supervisor_;
};

ExitStatus run_rank(const danbi_program &program, const char *const *built_in_defaults, Options options)
{
    // Interrupts stay blocked until the supervisor can act on them, and in MPI's own threads for good.
    const sigset_t interrupts = signal_set({SIGINT, SIGHUP});
    sigprocmask(SIG_BLOCK, &interrupts, nullptr);

    const std::optional<LaunchLink> launcher =
        options.launcher.empty() ? std::nullopt
                                 : LaunchLink::connect(options.launcher, rank_in_environment().value_or(0));
    return Rank(program, std::move(options), launcher ? &*launcher : nullptr).run(built_in_defaults);
}

} // namespace

} // namespace danbi::runtime

const danbi::runtime::RankRoles danbi_rank_roles{danbi::runtime::launch_ranks, danbi::runtime::run_rank};
