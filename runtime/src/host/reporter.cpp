#include "host/reporter.h"

#include "base/child_process.h"
#include "base/descriptor.h"
#include "host/summary.h"

#include <fcntl.h>
#include <sys/socket.h>

namespace danbi::runtime {

namespace {

void wait_for_recorder(pid_t child)
{
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(5);
    if (child > 0 && !child_process::wait_until(child, deadline))
        kill(child, SIGKILL);
}

// Appends `report` to the file and runs `program record-run` on it, since the runtime itself knows no
// database. Nothing that fails here fails the run. The recorder has a process group of its own, so that it
// outlives a run that the editor kills for a restart.
void hand_to_recorder(const std::string &program, int file, std::string_view report)
{
    if (lseek(file, 0, SEEK_END) < 0 || !write_all(file, report) || lseek(file, 0, SEEK_SET) < 0)
        return;
    wait_for_recorder(child_process::start(
        {program, "record-run"},
        {.descriptors = {{file, STDIN_FILENO}, {child_process::null_device, STDOUT_FILENO}}, .group = 0}));
}

void hand_to_waiting_recorder(pid_t child, int socket, std::string_view report)
{
    write_all(socket, report);
    shutdown(socket, SHUT_WR);
    wait_for_recorder(child);
}

} // namespace

Reporter::Reporter(Engine &engine, ProgramFacts program, const Options &options)
    : engine_(engine),
      options_(options),
      program_(std::move(program.name)),
      publishes_events_(program.publishes_events),
      server_(engine, program_, std::move(program.files)),
      progress_(!options.quiet && options.monitor_fd < 0, program.uses_standard_streams, program.job)
{
    if (!options.listen_path.empty())
        server_.listen(options.listen_path);
    if (!options.stats_path.empty())
        stats_file_.emplace(options.stats_path, "the statistics", engine.run().files.guard);
    if (!options.trace_path.empty())
        server_.trace(options.trace_path);
    if (!options.record_folder.empty())
        recording_.emplace(engine.run(), options.record_folder, options.record_bytes);
    if (options.recorder_fd >= 0)
        fcntl(options.recorder_fd, F_SETFD, FD_CLOEXEC);
    if (options.monitor_fd >= 0)
        server_.add_client(options.monitor_fd, true);
}

void Reporter::say(std::string_view text)
{
    progress_.erase();
    messages_.say(text);
}

void Reporter::publish_events()
{
    for (const Event &event : publishes_events_ ? engine_.run().log.take() : std::vector<Event>()) {
        if (event.kind != Event::Kind::grew)
            say(line_for(event));
        server_.broadcast(event_json(event));
    }
}

void Reporter::draw_progress()
{
    if (progress_.is_due() && !messages_.is_behind())
        progress_.draw(program_, engine_.stats(false), engine_.run().gate.paused());
}

bool Reporter::close_files(const Stats &stats)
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
    const auto is_input = [this](const std::string &path) { return engine_.run().files.is_read(path); };
    if (stats_file_ && !is_input(options_.stats_path)) {
        stats_file_->write(stats_json(stats, ""));
        attempt([&] { stats_file_->close(); });
    }
    attempt([&] { engine_.changes().close(); });
    if (!is_input(options_.trace_path))
        attempt([&] { server_.close_trace(); });
    if (recording_ && engine_.done()) // Otherwise kernels may still be writing to the recording.
        attempt([&] { recording_->close(); });
    return whole;
}

ExitStatus Reporter::close(const Stats &stats, ExitStatus status, const std::function<bool()> &must_hurry)
{
    server_.flush_calls_and_probes(!engine_.done());
    if (!close_files(stats) && status == exit_finished)
        status = exit_failed;
    publish_events();
    if (!options_.quiet)
        say(summary(program_, stats));
    if (options_.recorder_fd >= 0) {
        const std::string report = stats_json(stats, "") + engine_.changes().recorded();
        if (options_.recorder_pid > 0)
            hand_to_waiting_recorder(options_.recorder_pid, options_.recorder_fd, report);
        else if (!options_.recorder.empty())
            hand_to_recorder(options_.recorder, options_.recorder_fd, report);
    }
    server_.send_end(stats, must_hurry);
    while (!messages_.send(100) && !must_hurry()) {
    }
    return status;
}

} // namespace danbi::runtime
