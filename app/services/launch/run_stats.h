// A run's counters as plain values: what --stats writes, and what a running program samples.
// docs/protocol.md describes each field.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace danbi::launch {

enum class RunStatus { running, finished, failed, deadlock, stopped, cancelled };

struct KernelStats {
    std::string name; // inside a subgraph: "band/low"
    bool parallel = false;
    bool ended = false;
    std::uint64_t firings = 0;
    double work_seconds = 0;
    double active_seconds = 0;
    double empty_seconds = 0;
    double full_seconds = 0;
    double ticket_seconds = 0;
    double ready_seconds = 0;
    int rank = 0;
    std::uint64_t spread_firings = 0;     // of `firings`, those that other ranks made
    std::vector<std::uint64_t> histogram; // entry i: firings of 2^i to 2^(i+1) ns. Empty in samples
};

struct QueueStats {
    std::string from; // "KERNEL.PORT"
    std::string to;
    std::uint64_t item_size = 0;
    std::uint64_t capacity = 0;
    std::uint64_t pushed = 0;
    std::uint64_t popped = 0;
    std::uint64_t left = 0;
    std::uint64_t fused_items = 0;
    double fill_seconds = 0;
    bool cut = false; // its ends are on different ranks
};

// Where the workers' time went. The parts add up to workers x seconds.
struct Breakdown {
    double kernel_seconds = 0;
    double queue_seconds = 0;
    double scheduler_seconds = 0;
    double stall_seconds = 0;
    double idle_seconds = 0;
};

// How often each rule of the scheduler chose the next kernel.
struct Decisions {
    std::uint64_t qes = 0;
    std::uint64_t pss = 0;
    std::uint64_t prs = 0;
    std::uint64_t steals = 0;
    std::uint64_t fallbacks = 0;
};

struct RunStats {
    RunStatus status = RunStatus::running;
    int workers = 0;
    std::string scheduler;
    double seconds = 0;
    std::vector<KernelStats> kernels;
    std::vector<QueueStats> queues;
    Breakdown breakdown;
    Decisions decisions;
    std::optional<double> progress; // from 0 to 1
    int ranks = 1;
};

// Reads a --stats file. On failure, `error` names the file and the cause.
std::optional<RunStats> read_stats_file(const std::filesystem::path &file, std::string &error);

// The same, from its text.
std::optional<RunStats> parse_stats(std::string_view text, std::string &error);

} // namespace danbi::launch
