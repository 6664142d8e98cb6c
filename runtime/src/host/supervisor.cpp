#include "host/supervisor.h"

#include "host/backtrace.h"
#include "host/standard_output.h"
#include "kernels/kernel.h"
#include "monitor/json.h"
#include "monitor/summary.h"

#include <fcntl.h>
#include <unistd.h>

namespace danbi::runtime {

namespace {

constexpr Nanos sample_period = 50 * millisecond;

// How long a firing may go on after a cancel. A user who insists has less patience than a failure.
constexpr Nanos patience_of_user = 2 * second;
constexpr Nanos patience_after_failure = 10 * second;

bool write_all(int descriptor, std::string_view text)
{
    while (!text.empty()) {
        const ssize_t written = write(descriptor, text.data(), text.size());
        if (written < 0 && errno != EINTR)
            return false;
        text.remove_prefix(written < 0 ? 0 : static_cast<std::size_t>(written));
    }
    return true;
}

// Not through stdio, whose lock a stuck kernel may hold.
void say(std::string_view text)
{
    write_all(STDERR_FILENO, text);
}

std::string line_for(const Event &event)
{
    const bool is_warning = event.kind == Event::Kind::warning;
    const std::string about =
        event.kernel.empty() ? "" : concat("kernel '", event.kernel, is_warning ? "': " : "' failed: ");
    return concat(is_warning ? "warning: " : "error: ", about, event.message, "\n");
}

} // namespace

Supervisor::Supervisor(Engine &engine, std::string program, const Options &options)
    : engine_(engine),
      run_(engine.run()),
      program_(std::move(program)),
      options_(options),
      viewer_(options.monitor_fd),
      signals_(run_.doorbell)
{
    if (options.stats_path.empty())
        return;
    stats_file_ = open(options.stats_path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (stats_file_ < 0)
        throw Error(exit_invalid, "cannot write the statistics to ", options.stats_path, ": ",
                    last_system_error());
}

ExitStatus Supervisor::run()
{
    viewer_.send(hello_json(program_));
    engine_.start();
    while (!engine_.done()) {
        pollfd viewer = viewer_.interest();
        engine_.tend({&viewer, 1}, viewer_.is_open() ? std::max<Nanos>(next_sample_ - now(), 0) : second);
        if (const Crash *crash = signals_.crash())
            report_crash(*crash);
        if (viewer.revents != 0)
            obey_viewer();
        obey_interrupts();
        if (now() >= next_sample_) {
            next_sample_ = now() + sample_period;
            check_standard_output(tend_standard_output());
            publish_sample();
        }
        publish_events();
        give_up_on_hung_kernels();
    }
    engine_.conclude();
    check_standard_output(finish_standard_output());
    return close(engine_.stats(true), run_.status());
}

void Supervisor::obey_interrupts()
{
    for (; interrupts_obeyed_ < signals_.interrupts(); ++interrupts_obeyed_) {
        if (run_.state() == DANBI_RUNNING) {
            if (!options_.quiet)
                say("stopping: the sources have ended and the graph drains; Ctrl-C again cancels\n");
            run_.stop();
        } else if (!run_.cancelled()) {
            run_.cancel();
        } else {
            leave_kernels_behind(nullptr);
        }
    }
}

void Supervisor::obey_viewer()
{
    for (const ViewerLink::Command command : viewer_.exchange()) {
        if (command == ViewerLink::Command::stop)
            run_.stop();
        else
            run_.cancel();
    }
}

void Supervisor::publish_events()
{
    for (const Event &event : run_.journal.take()) {
        if (event.kind != Event::Kind::grew)
            say(line_for(event));
        viewer_.send(event_json(event));
    }
}

void Supervisor::publish_sample()
{
    if (viewer_.keeps_up())
        viewer_.send(stats_json(engine_.stats(false), "sample"));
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
        leave_kernels_behind(nullptr);
}

void Supervisor::report_crash(const Crash &crash)
{
    publish_events();
    const std::string frames = describe_frames(crash.frames());
    say(frames);
    const std::string kernel = crash.kernel ? crash.kernel->name : "";
    viewer_.send(event_json({Event::Kind::failure, kernel, concat("crashed: ", crash.cause, "\n", frames)}));
    leave_kernels_behind("failed");
}

// Ends the process with threads still in kernel code. `status` overrides the run's own.
void Supervisor::leave_kernels_behind(const char *status)
{
    Stats stats = engine_.stats(true);
    if (status)
        stats.status = status;
    else
        for (const std::string &kernel : engine_.kernels_at_work(false))
            run_.journal.add(
                {Event::Kind::warning, kernel,
                 "it did not return when the run was cancelled, so some finish hooks have not run"});
    tend_standard_output();
    _exit(close(stats, status ? exit_failed : run_.status()));
}

ExitStatus Supervisor::close(const Stats &stats, ExitStatus status)
{
    publish_events();
    if (stats_file_ >= 0 && !(write_all(stats_file_, stats_json(stats, "")) && ::close(stats_file_) == 0)) {
        say(concat("error: cannot write the statistics to ", options_.stats_path, ": ", last_system_error(),
                   "\n"));
        status = status == exit_finished ? exit_failed : status;
    }
    if (!options_.quiet)
        say(summary(program_, stats));
    viewer_.send(stats_json(stats, "end"));
    viewer_.send_rest(second);
    return status;
}

} // namespace danbi::runtime
