// A run's statistics, as docs/protocol.md describes them, for the runtime and for the tools that read them.
//
// Each struct's for_each_field() calls visit(JSON name, pointer to member[, Presence]) for each field, in the
// order of the JSON. The writer, the reader and the messages between ranks all follow these lists.
#pragma once

#include "error.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace danbi::runtime {

inline constexpr int stats_format = 1;

// Says when the JSON has a field. A reader gives a missing field its default, unless it is required.
enum class Presence { always, required, if_set, if_distributed, not_in_samples };

enum class RunStatus { running, finished, failed, deadlock, stopped, cancelled };
inline constexpr std::array status_names{"running", "finished", "failed", "deadlock", "stopped", "cancelled"};

inline std::string status_name(RunStatus status)
{
    return status_names.at(static_cast<std::size_t>(status));
}

inline std::optional<RunStatus> status_named(std::string_view name)
{
    for (std::size_t i = 0; i < status_names.size(); ++i)
        if (name == status_names[i])
            return static_cast<RunStatus>(i);
    return std::nullopt;
}

inline ExitStatus exit_status_of(RunStatus status)
{
    constexpr std::array codes{exit_failed, exit_finished, exit_failed,
                               exit_stuck,  exit_stopped,  exit_stopped};
    return codes.at(static_cast<std::size_t>(status));
}

template <typename Struct>
concept HasFields = requires { Struct::for_each_field(0); };

struct KernelStats {
    std::string name;
    bool parallel = false, ended = false;
    bool dynamic = false, blocking = false, clock = false;
    std::uint64_t firings = 0;
    double work_seconds = 0;
    // These two are parts of the work, and the rest of it was spent asleep. Older statistics have neither.
    std::optional<double> cpu_seconds;
    double core_wait_seconds = 0;
    double active_seconds = 0, empty_seconds = 0, full_seconds = 0, ticket_seconds = 0, ready_seconds = 0;
    double outside_seconds = 0;           // This part of its waiting was for a descriptor.
    std::optional<double> signal_seconds; // The items that have passed a clock last this long at its pace.
    int process = 0;                      // The kernel runs in the process of this number.
    std::uint64_t spread_firings = 0;
    std::vector<std::uint64_t> histogram;
    std::uint64_t dropped = 0, filled = 0; // A device has lost these items, or filled them with silence.

    double life_seconds() const
    {
        return active_seconds + ready_seconds + empty_seconds + full_seconds + ticket_seconds;
    }

    // This is the work as it would be on a quiet machine, and so what two runs are compared by.
    double own_seconds() const
    {
        return work_seconds > core_wait_seconds ? work_seconds - core_wait_seconds : 0;
    }
    double asleep_seconds() const
    {
        return cpu_seconds && own_seconds() > *cpu_seconds ? own_seconds() - *cpu_seconds : 0;
    }
    // This is the work that counts as load. A blocking kernel that sleeps keeps no other kernel waiting.
    double load_seconds() const { return own_seconds() - (blocking ? asleep_seconds() : 0); }

    static void for_each_field(auto visit)
    {
        visit("name", &KernelStats::name, Presence::required);
        visit("parallel", &KernelStats::parallel);
        visit("ended", &KernelStats::ended);
        visit("dynamic", &KernelStats::dynamic, Presence::if_set);
        visit("blocking", &KernelStats::blocking, Presence::if_set);
        visit("clock", &KernelStats::clock, Presence::if_set);
        visit("firings", &KernelStats::firings);
        visit("work_seconds", &KernelStats::work_seconds);
        visit("cpu_seconds", &KernelStats::cpu_seconds, Presence::if_set);
        visit("core_wait_seconds", &KernelStats::core_wait_seconds, Presence::if_set);
        visit("active_seconds", &KernelStats::active_seconds);
        visit("ready_seconds", &KernelStats::ready_seconds);
        visit("empty_seconds", &KernelStats::empty_seconds);
        visit("full_seconds", &KernelStats::full_seconds);
        visit("ticket_seconds", &KernelStats::ticket_seconds);
        visit("outside_seconds", &KernelStats::outside_seconds, Presence::if_set);
        visit("signal_seconds", &KernelStats::signal_seconds, Presence::if_set);
        visit("dropped", &KernelStats::dropped, Presence::if_set);
        visit("filled", &KernelStats::filled, Presence::if_set);
        visit("rank", &KernelStats::process, Presence::if_distributed);
        visit("spread_firings", &KernelStats::spread_firings, Presence::if_distributed);
        visit("histogram", &KernelStats::histogram, Presence::not_in_samples);
    }
};

struct QueueStats {
    std::string from, to;
    std::uint64_t item_size = 0, capacity = 0, pushed = 0, popped = 0, left = 0, fused_items = 0;
    double fill_seconds = 0;
    double item_seconds = 0;                    // These are the items in it, integrated over time.
    double empty_seconds = 0, full_seconds = 0; // Its reader and its writer have waited this long for it.
    bool feedback = false;
    std::uint64_t initial = 0;
    double loop_seconds = 0; // For this long, some kernel in a feedback queue's cycle waited for no other.
    bool cut = false;
    bool undescribed = false; // The stream's description has not come. In it, 0 is unknown.
    double sample_rate = 0;
    std::uint64_t channels = 0, width = 0, height = 0;
    std::optional<double> centre_frequency;
    bool leaves_source = false, enters_sink = false; // Only the summary at a run's end uses these two.

    std::string name() const { return from + " -> " + to; }

    static void for_each_field(auto visit)
    {
        visit("from", &QueueStats::from, Presence::required);
        visit("to", &QueueStats::to, Presence::required);
        visit("item_size", &QueueStats::item_size);
        visit("capacity", &QueueStats::capacity);
        visit("pushed", &QueueStats::pushed);
        visit("popped", &QueueStats::popped);
        visit("left", &QueueStats::left);
        visit("fused_items", &QueueStats::fused_items);
        visit("fill_seconds", &QueueStats::fill_seconds);
        visit("item_seconds", &QueueStats::item_seconds, Presence::if_set);
        visit("empty_seconds", &QueueStats::empty_seconds, Presence::if_set);
        visit("full_seconds", &QueueStats::full_seconds, Presence::if_set);
        visit("feedback", &QueueStats::feedback, Presence::if_set);
        visit("initial", &QueueStats::initial, Presence::if_set);
        visit("loop_seconds", &QueueStats::loop_seconds, Presence::if_set);
        visit("cut", &QueueStats::cut, Presence::if_set);
        visit("undescribed", &QueueStats::undescribed, Presence::if_set);
        visit("sample_rate", &QueueStats::sample_rate, Presence::if_set);
        visit("channels", &QueueStats::channels, Presence::if_set);
        visit("centre_frequency", &QueueStats::centre_frequency, Presence::if_set);
        visit("width", &QueueStats::width, Presence::if_set);
        visit("height", &QueueStats::height, Presence::if_set);
    }
};

// The breakdown says where the workers' time went. Its parts add up to workers x seconds.
struct Breakdown {
    double kernel_seconds = 0, queue_seconds = 0, scheduler_seconds = 0, stall_seconds = 0, idle_seconds = 0;

    double busy_seconds() const { return kernel_seconds + queue_seconds + scheduler_seconds + stall_seconds; }

    static void for_each_field(auto visit)
    {
        visit("kernel_seconds", &Breakdown::kernel_seconds);
        visit("queue_seconds", &Breakdown::queue_seconds);
        visit("scheduler_seconds", &Breakdown::scheduler_seconds);
        visit("stall_seconds", &Breakdown::stall_seconds);
        visit("idle_seconds", &Breakdown::idle_seconds);
    }
};

// These count how often each rule of the scheduler chose the next kernel.
struct Decisions {
    std::uint64_t qes = 0, pss = 0, prs = 0, steals = 0, fallbacks = 0;

    static void for_each_field(auto visit)
    {
        visit("qes", &Decisions::qes);
        visit("pss", &Decisions::pss);
        visit("prs", &Decisions::prs);
        visit("steals", &Decisions::steals);
        visit("fallbacks", &Decisions::fallbacks);
    }
};

struct Stats {
    RunStatus status = RunStatus::running;
    int workers = 0;
    std::string scheduler;
    double seconds = 0;
    std::vector<KernelStats> kernels;
    std::vector<QueueStats> queues;
    Breakdown breakdown;
    double core_wait_seconds = 0; // The workers had no core for this much of their busy time.
    bool crowded = false;         // There are more workers than cores.
    Decisions decisions;
    std::optional<double> progress;
    int processes = 1;
    // Only a graph with a clock has these. Above a share of 1, it cannot keep up with real time.
    std::optional<double> latency, real_time_share;

    bool is_distributed() const { return processes > 1; }

    static void for_each_field(auto visit)
    {
        visit("status", &Stats::status);
        visit("workers", &Stats::workers);
        visit("scheduler", &Stats::scheduler);
        visit("seconds", &Stats::seconds);
        visit("ranks", &Stats::processes, Presence::if_distributed);
        visit("progress", &Stats::progress, Presence::if_set);
        visit("latency", &Stats::latency, Presence::if_set);
        visit("real_time_share", &Stats::real_time_share, Presence::if_set);
        visit("breakdown", &Stats::breakdown);
        visit("core_wait_seconds", &Stats::core_wait_seconds, Presence::if_set);
        visit("crowded", &Stats::crowded, Presence::if_set);
        visit("decisions", &Stats::decisions);
        visit("kernels", &Stats::kernels, Presence::required);
        visit("queues", &Stats::queues, Presence::required);
    }
};

} // namespace danbi::runtime
