#include "app/services/history/comparison.h"

#include "codegen/content_hash.h"
#include "runtime/src/policies/diagnosis.h"

#include <fmt/format.h>

#include <functional>
#include <unordered_map>

namespace danbi::history {
namespace {

template <typename Value>
using Named = std::vector<std::pair<std::string, Value>>;

template <typename Value>
std::vector<Pair<Value>> match(const Named<Value> &before, const Named<Value> &after)
{
    std::vector<Pair<Value>> pairs;
    std::unordered_map<std::string, std::size_t> places;
    const auto pair_named = [&](const std::string &name) -> Pair<Value> & {
        const auto [place, is_new] = places.try_emplace(name, pairs.size());
        return is_new ? pairs.emplace_back(Pair<Value>{name}) : pairs[place->second];
    };
    for (const auto &[name, value] : after)
        pair_named(name).after = value;
    for (const auto &[name, value] : before)
        pair_named(name).before = value;
    return pairs;
}

Named<std::string> settings_of(const RecordedRun &run)
{
    const Machine &machine = run.machine;
    Named<std::string> settings{{"graph", run.setup.graph},
                                {"workers", std::to_string(run.stats.workers)},
                                {"scheduler", run.stats.scheduler},
                                {"flags", fmt::to_string(fmt::join(run.setup.flags, " "))},
                                {"host", machine.host},
                                {"cpu", machine.cpu},
                                {"cpus", std::to_string(machine.cpus)},
                                {"memory", std::to_string(machine.memory)},
                                {"system", machine.system},
                                {"compiler", machine.compiler},
                                {"version", machine.version}};
    if (run.stats.latency)
        settings.emplace_back("latency", fmt::to_string(*run.stats.latency));
    for (const Parameter &parameter : run.setup.parameters)
        settings.emplace_back("param " + parameter.name, parameter.value);
    if (!run.setup.changes.empty())
        settings.emplace_back("changes", codegen::hash_bytes(run.setup.changes).substr(0, 8));
    for (const launch::GraphFile &file : run.setup.files)
        settings.emplace_back("file " + file.name, codegen::hash_bytes(file.text).substr(0, 8));
    for (const Source &source : run.setup.sources)
        settings.emplace_back("source " + source.name, source.checksum.substr(0, 8));
    return settings;
}

template <typename Value>
Named<Value> named(const std::vector<Value> &values, auto name_of)
{
    Named<Value> all;
    for (const Value &value : values)
        all.emplace_back(std::invoke(name_of, value), value);
    return all;
}

} // namespace

bool tells_cpu_time(const RecordedRun &run)
{
    return run.stats.kernels.empty() || run.stats.kernels.front().cpu_seconds;
}

Comparison compare(const RecordedRun &before, const RecordedRun &after)
{
    const auto kernels_of = [](const RecordedRun &run) {
        return named(run.stats.kernels, &launch::KernelStats::name);
    };
    const auto queues_of = [](const RecordedRun &run) {
        return named(run.stats.queues, &launch::QueueStats::name);
    };
    Comparison comparison{.settings = match(settings_of(before), settings_of(after)),
                          .kernels = match(kernels_of(before), kernels_of(after)),
                          .queues = match(queues_of(before), queues_of(after))};
    std::erase_if(comparison.settings, [](const auto &setting) { return setting.before == setting.after; });
    for (const RecordedRun *run : {&before, &after}) {
        if (const std::string busy = runtime::busy_machine_text(run->stats); !busy.empty())
            comparison.caveats.push_back(fmt::format(
                "Run {}: {} That is in its time, but not in its kernels' work.", run->summary.id, busy));
        if (!tells_cpu_time(*run))
            comparison.caveats.push_back(fmt::format(
                "Run {} was recorded without CPU times, so its work includes any wait for a core.",
                run->summary.id));
    }
    return comparison;
}

} // namespace danbi::history
