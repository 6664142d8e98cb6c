// What is kept of a run, as plain values, and what goes wrong with that.
#pragma once

#include "app/services/launch/protocol.h"

#include <stdexcept>

namespace danbi::history {

// Each message names the file and the cause.
struct Error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

using RunId = std::int64_t; // from 1, and not used again

struct Parameter {
    std::string name;   // one of the graph's, or with a dot a value written at a kernel
    std::string value;  // as --param takes it
    bool given = false; // by --param

    bool operator==(const Parameter &) const = default;
};

// A C file of the graph's own. Its checksum tells a comparison that it was edited.
struct Source {
    std::string name; // relative to the graph
    std::string checksum;
};

// What a run was given. All but its changes are known before it starts.
struct RunSetup {
    std::int64_t started = 0; // in seconds since 1970
    std::string name;
    std::string graph;  // the file's absolute path
    std::string folder; // the working directory
    std::vector<Parameter> parameters;
    std::vector<std::string> flags;       // those that may change its speed, such as --strict
    std::vector<launch::GraphFile> files; // as in the protocol's `graph` message
    std::vector<Source> sources;
    std::string changes; // of live parameters, as --record-changes writes them; empty if there were none
};

struct Machine {
    std::string host;
    std::string cpu;
    int cpus = 0;             // that the run was allowed to use
    std::uint64_t memory = 0; // in bytes
    std::string system;       // "Linux 6.1.0 x86_64"
    std::string compiler;     // the command
    std::string version;      // of DANBI Studio

    bool operator==(const Machine &) const = default;
};

// One line of a list.
struct RunSummary {
    RunId id = 0;
    std::int64_t started = 0;
    std::string name;
    std::string graph;
    launch::RunStatus status = launch::RunStatus::finished;
    int workers = 0;
    std::string scheduler;
    double seconds = 0;
    bool pinned = false;
    std::string given; // the parameters given by --param: "level=9 input=a.txt"
};

struct RecordedRun {
    RunSummary summary;
    RunSetup setup;
    Machine machine;
    launch::RunStats stats;
    std::string statistics; // `stats` as --stats wrote them
};

// The one path under which the runs of a graph file are kept, however it was named.
std::string graph_key(const std::filesystem::path &graph);

// In local time: "2026-03-14 09:26:53".
std::string time_text(std::int64_t seconds_since_1970);

} // namespace danbi::history
