// The reporter tells the world about a run: on standard error, to the protocol's clients, in the files that
// the options name, and to the history. Only the supervisor's thread uses it.
#pragma once

#include "engine/engine.h"
#include "host/options.h"
#include "host/standard_streams.h"
#include "host/summary.h"
#include "observe/recording.h"
#include "observe/server.h"

#include <unistd.h>

namespace danbi::runtime {

struct ProgramFacts {
    std::string name;
    std::vector<GraphFile> files;
    bool uses_standard_streams = false;
    bool publishes_events = true; // Other ranks send their events to rank 0 instead.
    pid_t job = getpgrp();        // The shell knows the run by this process group.
};

class Reporter {
public:
    // Throws Error if a file of the options cannot be made, so that no run is made in vain.
    Reporter(Engine &engine, ProgramFacts program, const Options &options);

    Server &server() { return server_; }
    StandardError &messages() { return messages_; }

    void say(std::string_view text);
    void publish_events();
    void draw_progress();

    // Writes the files and the summary. Returns the exit status, which is a failure if a file was not
    // written. Slow readers are awaited until `must_hurry` says otherwise.
    ExitStatus close(const Stats &stats, ExitStatus status, const std::function<bool()> &must_hurry);

private:
    bool close_files(const Stats &stats);

    Engine &engine_;
    const Options &options_;
    const std::string program_;
    const bool publishes_events_;
    Server server_;
    std::optional<OutputFile> stats_file_;
    std::optional<Recording> recording_;
    StandardError messages_;
    ProgressLine progress_;
};

} // namespace danbi::runtime
