#include "host/supervisor.h"

#include "base/text.h"
#include "execution/kernel.h"
#include "host/crash_report.h"
#include "host/standard_streams.h"

#include <unistd.h>

#include <algorithm>

namespace danbi::runtime {

namespace {

// A firing may go on for this long after a cancel. The time is shorter if a user is waiting for the end.
constexpr Nanos patience_of_user = 2 * second;
constexpr Nanos patience_after_failure = 10 * second;

constexpr Nanos mentioned = INT64_MAX;

} // namespace

Supervisor::Supervisor(Engine &engine, ProgramFacts program, const Options &options, OtherRanks *others)
    : engine_(engine),
      run_(engine.run()),
      others_(others),
      quiet_(options.quiet),
      signals_(run_.doorbell, others != nullptr),
      reporter_(engine, std::move(program), options)
{
    // The init hooks run even in a pause, so a debugger has to attach before the engine starts.
    if (options.awaits_debugger)
        reporter_.server().await_first_command([this] { return signals_.interrupts() > 0; });
}

void Supervisor::run()
{
    engine_.start();
    while (!engine_.done())
        poll();
    engine_.conclude();
    check_standard_output(finish_standard_output([this] { give_up_on_stalled_output(); }));
}

void Supervisor::poll()
{
    Server &server = reporter_.server();
    std::vector<pollfd> clients = server.poll_entries();
    Nanos patience = server.poll_timeout();
    if (patience <= sample_period)
        patience = std::clamp<Nanos>(next_sample_ - now(), 0, patience);
    engine_.poll(clients, others_ ? std::min(patience, others_->patience()) : patience);
    if (const Crash *crash = signals_.crash())
        report_crash(*crash);
    if (others_)
        others_->poll();
    reporter_.publish_events();
    server.handle_events(clients);
    obey_interrupts();
    if (now() >= next_sample_) {
        next_sample_ = now() + sample_period;
        check_standard_output(poll_standard_output());
        server.send_samples();
        reporter_.messages().send(0);
    }
    mention_awaited_headers();
    reporter_.draw_progress();
    give_up_on_hung_kernels();
}

// Time counts only while the kernel is free to read its header.
void Supervisor::mention_awaited_headers()
{
    if (quiet_ || run_.state() != DANBI_RUNNING)
        return;
    for (const auto &[kernel, place] : engine_.settler().awaited()) {
        Nanos &due = mentions_due_[&kernel->awaited[place]];
        const bool may_read = run_.startup.is_turn_of(*kernel) || (run_.started() && !run_.gate.paused());
        if (due == 0 || (!may_read && due != mentioned))
            due = now() + second;
        if (now() < due)
            continue;
        due = mentioned;
        const std::string &path = kernel->description.input_path;
        const std::string &port = kernel->outputs[kernel->description.described_outputs[place]].name;
        reporter_.say(concat("waiting: '", kernel->name, "' ",
                             path.empty() ? concat("has not described its output '", port, "'")
                                          : "has no header from " + (path == "-" ? "standard input" : path),
                             " yet, and the kernels after it start only then\n"));
    }
}

// The first interrupt stops the sources, the second cancels, and the third abandons the run. Another rank may
// have acted on the same signal first, so a rank never goes further than its own count of them allows.
void Supervisor::obey_interrupts()
{
    for (; interrupts_obeyed_ < signals_.interrupts(); ++interrupts_obeyed_) {
        if (run_.state() == DANBI_RUNNING) {
            if (!quiet_)
                reporter_.say(
                    "stopping: the sources have ended and the graph drains; Ctrl-C again cancels\n");
            engine_.stop();
        } else if (!run_.cancelled()) {
            if (!others_ || interrupts_obeyed_ > 0)
                run_.cancel();
        } else if (!others_ || interrupts_obeyed_ > 1) {
            abandon();
        }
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
    // A finish hook may be saving results, so it gets longer than a firing.
    if (waited > patience && !engine_.kernels_at_work(waited < 5 * patience).empty())
        abandon();
    // By now every other rank that still works would have given up by itself.
    if (others_ && waited > 6 * patience) {
        run_.log.add({Event::Kind::warning, "", "another rank does not answer"});
        abandon();
    }
}

void Supervisor::give_up_on_stalled_output()
{
    obey_interrupts();
    if (interrupts_obeyed_ == 0 || !run_.cancelled())
        return;
    reporter_.say("warning: the last of standard output is lost, because nothing reads it\n");
    abandon();
}

void Supervisor::report_crash(const Crash &crash)
{
    reporter_.publish_events();
    const Event report = crash_report(crash);
    reporter_.say(report.message.substr(report.message.find('\n') + 1)); // The handler has printed the cause.
    abandon(report);
}

void Supervisor::abandon(const std::optional<Event> &crash)
{
    if (!crash)
        for (const std::string &kernel : engine_.kernels_at_work(false))
            run_.log.add({Event::Kind::warning, kernel,
                          "it did not return when the run was cancelled, so some finish hooks have not run"});
    poll_standard_output();
    run_.settle_files(true);
    if (others_)
        others_->leave_report_to_rank_0(crash);
    Stats stats = engine_.stats(true);
    if (crash) {
        reporter_.publish_events();
        reporter_.server().broadcast(event_json(*crash));
        stats.status = RunStatus::failed;
    }
    const ExitStatus status = report(stats, crash ? exit_failed : run_.status());
    if (others_)
        others_->abandon(status);
    _exit(status);
}

ExitStatus Supervisor::report(const Stats &stats, ExitStatus status)
{
    return reporter_.close(stats, status,
                           [this] { return signals_.interrupts() > std::min(interrupts_obeyed_, 1); });
}

} // namespace danbi::runtime
