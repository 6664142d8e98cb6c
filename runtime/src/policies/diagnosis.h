// The one rule that says whether a run is healthy, and what holds it back. The summary, the statistics, the
// editor and `danbi advise` all give its answer. docs/profiling.md lists the causes in the order of the rule.
#pragma once

#include <string>
#include <vector>

namespace danbi::runtime {

class RunGraph;
struct Stats;

struct Diagnosis {
    enum class Cause {
        none,          // The run has failed, or has done nothing.
        too_short,     // It gets no verdict.
        keeps_up,      // Only a clock holds it back.
        latency,       // It has time to spare, and yet a device has lost items.
        machine,       // It would keep up with its clock if it had the cores to itself.
        balanced,      // Every worker is busy, and no kernel stands out.
        loop,          // The kernels of a cycle wait for each other's items.
        sequential,    // A sequential kernel hardly ever rests.
        asleep,        // A kernel that is not blocking sleeps on its worker.
        work,          // Every worker is busy, and one kernel does much of the work.
        overhead,      // The runtime's own work outweighs the kernels'.
        outside,       // A kernel waits for a file, a pipe or a device.
        short_firings, // A parallel dynamic kernel runs alone, since its firings are too short to share.
        ticket,        // A parallel kernel's firings wait for their turns.
        queue,         // A queue is too small for the kernels around it to work at once.
        turns,         // Workers are idle, since the kernels work one after another.
    };

    // Whether a kernel, a queue or a loop is to blame.
    bool has_culprit() const { return cause >= Cause::loop; }
    const char *cause_name() const;
    std::string text() const; // This joins the finding and the word on the machine.

    Cause cause = Cause::none;
    bool is_trouble = false; // The graph falls behind its clock, or loses items.

    std::string
        kernel;        // This is the culprit, or else the kernel with the most work in the loop or the graph.
    std::string queue; // This names the feedback queue, or the queue that is too small, by its `to` end.

    // A loop's queues go round from its feedback queue's reader. It holds so many of that queue's items.
    std::vector<std::string> loop;
    double items = 0, lap_seconds = 0;

    // Each of these is whole sentences, or empty.
    std::string finding, remedy, machine;
};

// `span` is the part of the run to judge, and `whole` the run until the end of that part.
Diagnosis diagnose(const RunGraph &graph, const Stats &span, const Stats &whole);
Diagnosis diagnose(const Stats &whole);

std::string json_of(const Diagnosis &diagnosis);

bool is_too_short(const Stats &whole);

// Says that the kernels lost much of their time to other work on the machine. It is empty if they did not.
std::string busy_machine_text(const Stats &stats);

// Older statistics have only the fill, from which this is then estimated.
double item_seconds_of(const Stats &stats, std::size_t queue);

std::string duration_text(double seconds); // "12 us", "1.25 s"
std::string percent_text(double share);    // "58%"

} // namespace danbi::runtime
