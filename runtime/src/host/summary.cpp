#include "host/summary.h"

#include "base/descriptor.h"
#include "base/text.h"
#include "policies/critical_path.h"
#include "policies/diagnosis.h"
#include "policies/run_graph.h"

#include <stdio_ext.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <tuple>

namespace danbi::runtime {

namespace {

// The throughput is that of the queue that brings the most bytes into the graph or, if no source gave any, of
// the one that takes the most out.
std::string throughput(const Stats &stats)
{
    const auto weight = [](const QueueStats &queue) {
        const std::uint64_t bytes = queue.popped * queue.item_size;
        return std::tuple(bytes > 0, queue.leaves_source, queue.enters_sink, bytes);
    };
    const QueueStats &queue = *std::ranges::max_element(stats.queues, {}, weight);
    const double rate = stats.seconds > 0 ? static_cast<double>(queue.popped) / stats.seconds : 0;
    return concat(counted(queue.popped, "item"), " from ", queue.from, ", ", scaled(rate), "items/s, ",
                  scaled(rate * static_cast<double>(queue.item_size)), "B/s");
}

std::string busiest(const Stats &stats)
{
    const KernelStats &kernel = *std::ranges::max_element(stats.kernels, {}, &KernelStats::load_seconds);
    double work = 0;
    for (const KernelStats &each : stats.kernels)
        work += each.load_seconds();
    return concat(kernel.name, ", ", fixed(work > 0 ? 100 * kernel.load_seconds() / work : 0, 0),
                  "% of the work in ", counted(kernel.firings, "firing"));
}

std::string left_over(const Stats &stats)
{
    constexpr std::size_t most_listed = 3;
    std::string listed;
    std::size_t queues = 0;
    for (const QueueStats &queue : stats.queues)
        if (queue.left > 0 && ++queues <= most_listed)
            listed +=
                concat(queues > 1 ? ", " : "", grouped(queue.left), " in ", queue.from, " -> ", queue.to);
    if (queues > most_listed)
        listed += concat(", and more in ", counted(queues - most_listed, "other queue"));
    return queues == 0 ? "none" : listed;
}

// Gives "1,200 items in radio, 3 items in play", or nothing.
std::string by_kernel(const Stats &stats, std::uint64_t KernelStats::*count)
{
    std::string listed;
    for (const KernelStats &kernel : stats.kernels)
        if (kernel.*count > 0)
            listed += concat(listed.empty() ? "" : ", ", counted(kernel.*count, "item"), " in ", kernel.name);
    return listed;
}

std::string real_time(const Stats &stats)
{
    const double percent = 100 * *stats.real_time_share;
    return concat(fixed(percent, percent < 10 ? 1 : 0), "% of real time");
}

std::string verdict_lines(const Stats &stats)
{
    const RunGraph graph(stats);
    const Diagnosis diagnosis = diagnose(graph, stats, stats);
    if (diagnosis.cause <= Diagnosis::Cause::too_short)
        return "";
    const CriticalPath path = find_critical_path(graph, stats, stats);
    return concat(path.steps.empty() ? "" : "  delay:      " + path.text() + "\n",
                  "  verdict:    ", diagnosis.finding, "\n",
                  diagnosis.machine.empty() ? "" : "  machine:    " + diagnosis.machine + "\n");
}

bool can_redraw_a_line()
{
    const char *terminal = std::getenv("TERM");
    return isatty(STDERR_FILENO) && (!terminal || std::string_view(terminal) != "dumb");
}

// A line that wraps cannot be drawn over.
std::string fitted(std::string text)
{
    winsize size{};
    const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    std::size_t length = std::min<std::size_t>(text.size(), (known ? size.ws_col : 80) - 1);
    // The cut must not fall inside a UTF-8 character.
    while (length > 0 && static_cast<unsigned char>(text[length]) >> 6 == 2)
        --length;
    text.resize(length);
    return text;
}

} // namespace

std::string summary(std::string_view program, const Stats &stats)
{
    std::string text = concat(program, ": ", status_name(stats.status),
                              stats.status == RunStatus::finished ? " in " : " after ",
                              duration_text(stats.seconds), " on ", counted(stats.workers, "worker"),
                              stats.is_distributed() ? concat(" in ", stats.processes, " ranks") : "", "\n");
    if (!stats.queues.empty())
        text += "  throughput: " + throughput(stats) + "\n";
    if (!stats.kernels.empty())
        text += "  busiest:    " + busiest(stats) + "\n";
    if (!stats.queues.empty())
        text += "  left over:  " + left_over(stats) + "\n";
    if (stats.latency && stats.real_time_share)
        text += concat("  clock:      needs ", real_time(stats), ", at a latency of ",
                       duration_text(*stats.latency), "\n");
    if (const std::string dropped = by_kernel(stats, &KernelStats::dropped);
        !dropped.empty() || stats.latency)
        text += concat("  dropped:    ", dropped.empty() ? "none" : dropped, "\n");
    if (const std::string filled = by_kernel(stats, &KernelStats::filled); !filled.empty())
        text += "  filled:     " + filled + "\n";
    return text + verdict_lines(stats);
}

std::string progress_text(std::string_view program, const Stats &stats, bool paused)
{
    std::string text = concat(program, paused ? ": paused, " : ": ");
    if (stats.progress)
        text += concat(static_cast<int>(100 * *stats.progress), "%, ");
    text += fixed(stats.seconds, 0) + " s";
    if (stats.real_time_share)
        text += ", " + real_time(stats);
    if (const std::string dropped = by_kernel(stats, &KernelStats::dropped); !dropped.empty())
        text += ", dropped " + dropped;
    return stats.queues.empty() ? text : text + ", " + throughput(stats);
}

ProgressLine::ProgressLine(bool wanted, bool graph_uses_terminal, int job)
    : enabled_(wanted && can_redraw_a_line() && !(graph_uses_terminal && isatty(STDOUT_FILENO))), job_(job)
{}

void ProgressLine::draw(std::string_view program, const Stats &stats, bool paused)
{
    due_at_ = now() + 200 * millisecond;
    // Once a kernel has printed, the terminal is the graph's.
    if (__fbufsize(stdout) > 0 && isatty(STDOUT_FILENO))
        enabled_ = false;
    const pid_t foreground = tcgetpgrp(STDERR_FILENO);
    if (!enabled_ || (foreground >= 0 && foreground != job_))
        return;
    drawn_ = true;
    write_all(STDERR_FILENO, "\r" + fitted(progress_text(program, stats, paused)) + "\033[K\r");
}

void ProgressLine::erase()
{
    if (drawn_)
        write_all(STDERR_FILENO, "\033[K");
    drawn_ = false;
}

} // namespace danbi::runtime
