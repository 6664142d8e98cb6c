// Parses the flags of `danbi run`, which every built or exported program takes.
#pragma once

#include <danbi/program.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace danbi::runtime {

struct Options {
    std::vector<std::string> params;          // Each is NAME=VALUE.
    std::vector<std::string> inputs, outputs; // See base/port_ties.h.
    std::optional<std::size_t> workers;
    std::string scheduler = "danbi";
    bool strict = false;
    std::optional<std::uint64_t> memory_limit;
    std::optional<double> latency;
    std::string stats_path, trace_path, listen_path;
    std::string record_changes, replay_changes;
    bool paused = false;
    bool debug = false;
    bool quiet = false;
    bool help = false;
    std::optional<std::size_t> ranks;
    std::string hostfile, profile_path;
    std::string launcher; // The process that has started this rank listens on a socket of this name.

    // Only `danbi run` and the editor pass these.
    std::string base;
    int defaults_fd = -1;
    int monitor_fd = -1;
    bool awaits_debugger = false;
    std::string record_folder;
    std::uint64_t record_bytes = UINT64_MAX;
    std::string recorder;
    int recorder_fd = -1;
    int recorder_pid = 0;
};

// Throws Error.
Options parse_options(std::span<const char *const> arguments);

// `defaults` are NAME=VALUE.
std::string help_text(const danbi_program &program, const std::vector<std::string> &defaults);

} // namespace danbi::runtime
