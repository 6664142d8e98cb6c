// The words of a diagnosis that do not depend on its cause.
#include "base/json_object.h"
#include "base/stats.h"
#include "policies/diagnosis.h"

#include <algorithm>

namespace danbi::runtime {

const char *Diagnosis::cause_name() const
{
    constexpr std::array names{"none",          "too_short",  "keeps_up", "latency", "machine",  "balanced",
                               "loop",          "sequential", "asleep",   "work",    "overhead", "outside",
                               "short_firings", "ticket",     "queue",    "turns"};
    static_assert(names.size() == static_cast<std::size_t>(Cause::turns) + 1);
    return names.at(static_cast<std::size_t>(cause));
}

std::string Diagnosis::text() const
{
    return concat(finding, finding.empty() || machine.empty() ? "" : " ", machine);
}

std::string json_of(const Diagnosis &diagnosis)
{
    JsonObject object;
    object.text("cause", diagnosis.cause_name()).raw("trouble", diagnosis.is_trouble ? "true" : "false");
    if (!diagnosis.kernel.empty())
        object.text("kernel", diagnosis.kernel);
    if (!diagnosis.queue.empty())
        object.text("queue", diagnosis.queue);
    if (!diagnosis.loop.empty())
        object.raw("items", fixed(diagnosis.items, 0)).raw("lap_seconds", fixed(diagnosis.lap_seconds, 12));
    return object.raw("busy_machine", diagnosis.machine.empty() ? "false" : "true")
        .text("text", diagnosis.text())
        .close();
}

// A graph that does next to nothing is not slowed much, however long it waits for the little that it does.
std::string busy_machine_text(const Stats &stats)
{
    double waited = 0, own = 0;
    for (const KernelStats &kernel : stats.kernels) {
        waited += kernel.core_wait_seconds;
        own += kernel.load_seconds();
    }
    if (is_too_short(stats) || waited < 0.2 * (waited + own) || waited < 0.1 * stats.seconds)
        return "";
    return concat(stats.crowded ? "There are more workers than cores" : "The machine is busy",
                  ": the kernels waited for a core ", percent_text(waited / (waited + own)),
                  " of their time.");
}

std::string duration_text(double seconds)
{
    if (seconds >= 0.9995 || seconds == 0)
        return fixed(seconds, 2) + " s";
    constexpr std::array units{" ms", " us", " ns"};
    std::size_t unit = 0;
    for (seconds *= 1000; seconds < 0.9995 && unit + 1 < units.size(); ++unit)
        seconds *= 1000;
    return fixed(seconds, seconds < 9.95 ? 1 : 0) + units[unit];
}

std::string percent_text(double share)
{
    return fixed(100 * std::clamp(share, 0.0, 1.0), 0) + "%";
}

} // namespace danbi::runtime
