#include "host/supervisor.h"

#include "execution/kernel.h"
#include "host/backtrace.h"
#include "host/recorder.h"
#include "host/standard_output.h"
#include "host/summary.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

namespace danbi::runtime {

namespace {

// How long a firing may go on after a cancel. A user who insists has less patience than a failure.
constexpr Nanos patience_of_user = 2 * second;
constexpr Nanos patience_after_failure = 10 * second;

} // namespace

Supervisor::Supervisor(Engine &engine, ProgramFacts program, const Options &options)
    : engine_(engine),
      run_(engine.run()),
      program_(std::move(program.name)),
      options_(options),
      cluster_(program.cluster),
      launcher_(program.launcher),
      speaks_(!cluster_ || cluster_->rank() == 0),
      server_(engine, program_, std::move(program.files)),
      progress_(!options.quiet && options.monitor_fd < 0, program.uses_standard_streams,
                launcher_ ? launcher_->job() : getpgrp()),
      signals_(run_.doorbell, cluster_ != nullptr)
{
    if (!options.listen_path.empty())
        server_.listen(options.listen_path);
    if (!options.stats_path.empty())
        stats_file_.emplace(options.stats_path, "the statistics", run_.files.guard);
    if (!options.trace_path.empty())
        server_.trace(options.trace_path);
    if (!options.record_folder.empty())
        recording_.emplace(run_, options.record_folder, options.record_bytes);
    if (options.recorder_fd >= 0)
        fcntl(options.recorder_fd, F_SETFD, FD_CLOEXEC);
    if (options.monitor_fd >= 0)
        server_.admit(options.monitor_fd, true);
}

ExitStatus Supervisor::run()
{
    if (cluster_)
        cluster_->progress().start([] { tend_standard_output(); });
    engine_.start();
    if (launcher_ && speaks_)
        launcher_->report({RankNews::Kind::runs});
    while (!engine_.done()) {
        tend();
        give_up_on_hung_kernels();
    }
    engine_.conclude();
    check_standard_output(finish_standard_output([this] { give_up_on_stalled_output(); }));
    if (cluster_)
        await_other_ranks();
    run_.settle_files();
    if (cluster_)
        cluster_->share_last_events();
    return close(engine_.stats(true), run_.status());
}

void Supervisor::tend()
{
    std::vector<pollfd> clients = server_.interests();
    Nanos patience = server_.patience();
    if (patience <= sample_period)
        patience = std::clamp<Nanos>(next_sample_ - now(), 0, patience);
    engine_.poll(clients, cluster_ ? std::min(patience, cluster_->patience()) : patience);
    if (const Crash *crash = signals_.crash())
        report_crash(*crash);
    if (cluster_)
        tend_cluster();
    publish_events();
    server_.tend(clients);
    obey_interrupts();
    if (now() >= next_sample_) {
        next_sample_ = now() + sample_period;
        check_standard_output(tend_standard_output());
        server_.send_samples();
        messages_.send(0);
    }
    if (progress_.is_due() && !messages_.is_behind())
        progress_.draw(program_, engine_.stats(false), run_.gate.paused());
}

void Supervisor::tend_cluster()
{
    cluster_->poll();
    if (const auto &abandonment = cluster_->abandonment()) {
        if (speaks_ && abandonment->crash && !abandonment->is_printed)
            say(line_for(*abandonment->crash));
        if (speaks_)
            leave_kernels_behind(abandonment->crash);
        run_.settle_files(true);
        tend_standard_output();
        _exit(exit_finished);
    }
    if (launcher_ && signals_.parent_gave_notice()) {
        if (!speaks_)
            _exit(exit_failed);
        run_.fail("", "a rank was killed or cannot be reached, so mpirun ends them all");
        run_.settle_files();
        launcher_->report({RankNews::Kind::ends, close(engine_.stats(true), exit_failed)});
        _exit(exit_failed);
    }
}

void Supervisor::await_other_ranks()
{
    cluster_->finish();
    while (!cluster_->has_finished()) {
        tend();
        give_up_on_hung_kernels();
    }
    tend_cluster();
}

void Supervisor::say(std::string_view text)
{
    progress_.erase();
    messages_.say(text);
}

void Supervisor::obey_interrupts()
{
    for (; interrupts_obeyed_ < signals_.interrupts(); ++interrupts_obeyed_) {
        if (run_.state() == DANBI_RUNNING) {
            if (!options_.quiet)
                say("stopping: the sources have ended and the graph drains; Ctrl-C again cancels\n");
            engine_.stop();
        } else if (!run_.cancelled()) {
            // Another rank may have had the same signal first.
            if (!cluster_ || interrupts_obeyed_ > 0)
                run_.cancel();
        } else if (!cluster_ || interrupts_obeyed_ > 1) {
            leave_kernels_behind();
        }
    }
}

void Supervisor::publish_events()
{
    for (const Event &event : speaks_ ? run_.log.take() : std::vector<Event>()) {
        if (event.kind != Event::Kind::grew)
            say(line_for(event));
        server_.tell_all(event_json(event));
    }
}

void Supervisor::check_standard_output(const std::optional<std::string> &fault)
{
    if (fault && !std::exchange(output_lost_, true))
        run_.fail("", *fault);
}

void Supervisor::give_up_on_hung_kernels()
{
    if (!run_.cancelled())
        return;
    if (cancelled_at_ == 0)
        cancelled_at_ = now();
    const Nanos waited = now() - cancelled_at_;
    const Nanos patience = run_.status() == exit_stopped ? patience_of_user : patience_after_failure;
    // A finish hook may be saving results, so it gets longer.
    if (waited > patience && !engine_.kernels_at_work(waited < 5 * patience).empty())
        leave_kernels_behind();
    // By now each of the others would have given up by itself.
    if (cluster_ && waited > 6 * patience) {
        run_.log.add({Event::Kind::warning, "", "another rank does not answer"});
        leave_kernels_behind();
    }
}

void Supervisor::give_up_on_stalled_output()
{
    obey_interrupts();
    if (interrupts_obeyed_ == 0 || !run_.cancelled())
        return;
    say("warning: the last of standard output is lost, because nothing reads it\n");
    leave_kernels_behind();
}

void Supervisor::report_crash(const Crash &crash)
{
    publish_events();
    const std::string frames = describe_frames(crash.frames());
    say(frames);
    const std::string kernel = crash.kernel ? crash.kernel->name : "";
    leave_kernels_behind(Event{Event::Kind::failure, kernel, concat("crashed: ", crash.cause, "\n", frames)});
}

// Ends the process, and all other ranks, with threads still in kernel code.
void Supervisor::leave_kernels_behind(const std::optional<Event> &crash)
{
    if (!crash)
        for (const std::string &kernel : engine_.kernels_at_work(false))
            run_.log.add({Event::Kind::warning, kernel,
                          "it did not return when the run was cancelled, so some finish hooks have not run"});
    tend_standard_output();
    run_.settle_files(true);
    if (!speaks_)
        leave_to_rank_0(crash);
    Stats stats = engine_.stats(true);
    if (crash) {
        publish_events();
        server_.tell_all(event_json(*crash));
        stats.status = "failed";
    }
    const ExitStatus status = close(stats, crash ? exit_failed : run_.status());
    if (launcher_)
        launcher_->report({RankNews::Kind::abandons, status});
    if (cluster_)
        cluster_->abandon({});
    _exit(status);
}

// Once this process has ended, mpirun kills the others. So it waits a while for rank 0 to write its files.
void Supervisor::leave_to_rank_0(const std::optional<Event> &crash)
{
    messages_.send(100);
    cluster_->abandon({crash, launcher_ || options_.launcher.empty()});
    for (const Nanos deadline = now() + 4 * second; now() < deadline && !cluster_->hears_abandonment();)
        poll(nullptr, 0, 1);
    _exit(cluster_->abandonment() ? exit_finished : exit_failed);
}

bool Supervisor::close_files(const Stats &stats)
{
    bool whole = true;
    const auto attempt = [&](auto close) {
        try {
            close();
        } catch (const Error &error) {
            say(concat("error: ", error.what(), "\n"));
            whole = false;
        }
    };
    // A kernel may have found a report's file among its inputs, as io.list does.
    const auto is_input = [this](const std::string &path) { return run_.files.is_read(path); };
    if (stats_file_ && !is_input(options_.stats_path)) {
        stats_file_->write(stats_json(stats, ""));
        attempt([&] { stats_file_->close(); });
    }
    if (!is_input(options_.trace_path))
        attempt([&] { server_.close_trace(); });
    if (recording_ && engine_.done()) // or kernels may still be writing to it
        attempt([&] { recording_->close(); });
    return whole;
}

ExitStatus Supervisor::close(const Stats &stats, ExitStatus status)
{
    server_.send_last_catches(!engine_.done());
    if (!close_files(stats) && status == exit_finished)
        status = exit_failed;
    publish_events();
    if (!options_.quiet)
        say(summary(program_, stats));
    if (!options_.recorder.empty())
        hand_to_recorder(options_.recorder, options_.recorder_fd, stats_json(stats, ""));
    const auto is_insisted = [this] { return signals_.interrupts() > std::min(interrupts_obeyed_, 1); };
    server_.say_goodbye(stats, is_insisted);
    while (!messages_.send(100) && !is_insisted()) {
    }
    return status;
}

} // namespace danbi::runtime
