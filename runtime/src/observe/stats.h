// The figures of a run, as docs/protocol.md describes them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace danbi::runtime {

struct KernelStats {
    std::string name;
    bool parallel = false;
    bool ended = false;
    std::uint64_t firings = 0;
    double work_seconds = 0;
    double active_seconds = 0, ready_seconds = 0, empty_seconds = 0, full_seconds = 0, ticket_seconds = 0;
    std::vector<std::uint64_t> histogram;
    std::size_t rank = 0;
    std::uint64_t spread_firings = 0; // of `firings`, those that other ranks made
};

struct QueueStats {
    std::uint64_t left() const { return pushed - popped; }

    std::string from, to;
    std::size_t item_size = 0;
    bool leaves_source = false, enters_sink = false;
    std::uint64_t capacity = 0, pushed = 0, popped = 0, fused_items = 0;
    double fill_seconds = 0;
    bool cut = false;
};

// In seconds, summed over the workers.
struct Breakdown {
    double kernel = 0, queue = 0, scheduler = 0, stall = 0, idle = 0;
};

struct Stats {
    std::string status = "running";
    std::size_t workers = 0;
    std::string scheduler;
    double seconds = 0;
    std::optional<double> progress;
    Breakdown breakdown;
    std::array<std::uint64_t, 5> decisions{}; // by Rule
    std::vector<KernelStats> kernels;
    std::vector<QueueStats> queues;
    std::size_t ranks = 1;
};

} // namespace danbi::runtime
