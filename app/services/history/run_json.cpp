#include "app/services/history/run_json.h"

#include <nlohmann/json.hpp>

namespace danbi::launch {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(GraphFile, name, text)

} // namespace danbi::launch

namespace danbi::history {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Parameter, name, value, given)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Source, name, checksum)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(RunSetup, started, name, graph, folder, parameters, flags,
                                                files, sources, changes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunSummary, id, started, name, graph, status, workers, scheduler, seconds,
                                   pinned, given)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Machine, host, cpu, cpus, memory, system, compiler, version)

namespace {

using Json = nlohmann::json;

std::string printed(Json object, int indent = 2)
{
    object["format"] = 1;
    return object.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json summary_object(const RunSummary &run)
{
    Json object = run;
    object["status"] = status_name(run.status);
    return object;
}

Json side(const std::string &setting)
{
    return setting;
}

Json side(const launch::KernelStats &kernel)
{
    Json object{{"firings", kernel.firings}, {"work_seconds", kernel.work_seconds}};
    if (kernel.cpu_seconds)
        object.update(
            {{"cpu_seconds", *kernel.cpu_seconds}, {"core_wait_seconds", kernel.core_wait_seconds}});
    for (const auto &[name, count] : {std::pair{"dropped", kernel.dropped}, {"filled", kernel.filled}})
        if (count > 0)
            object[name] = count;
    return object;
}

Json side(const launch::QueueStats &queue)
{
    return {{"pushed", queue.pushed}, {"capacity", queue.capacity}, {"fill_seconds", queue.fill_seconds}};
}

template <typename Value>
Json pairs(const std::vector<Pair<Value>> &rows)
{
    Json list = Json::array();
    for (const auto &[name, before, after] : rows)
        list.push_back({{"name", name},
                        {"before", before ? side(*before) : Json()},
                        {"after", after ? side(*after) : Json()}});
    return list;
}

} // namespace

std::string setup_json(const RunSetup &setup, const Machine &machine)
{
    Json object = setup;
    object["machine"] = machine;
    return printed(std::move(object), -1);
}

bool read_setup(std::string_view json, RunSetup &setup, Machine &machine)
{
    try {
        const Json object = Json::parse(json);
        object.get_to(setup);
        object.at("machine").get_to(machine);
        return true;
    } catch (const Json::exception &) {
        return false;
    }
}

std::string to_json(const std::vector<RunSummary> &runs)
{
    Json list = Json::array();
    for (const RunSummary &run : runs)
        list.push_back(summary_object(run));
    return printed({{"runs", std::move(list)}});
}

std::string to_json(const RecordedRun &run)
{
    Json object = run.setup;
    object.update(summary_object(run.summary));
    object["machine"] = run.machine;
    object["stats"] = Json::parse(run.statistics);
    return printed(std::move(object));
}

std::string to_json(const RecordedRun &before, const RecordedRun &after, const Comparison &comparison)
{
    return printed({{"before", summary_object(before.summary)},
                    {"after", summary_object(after.summary)},
                    {"settings", pairs(comparison.settings)},
                    {"kernels", pairs(comparison.kernels)},
                    {"queues", pairs(comparison.queues)},
                    {"notes", comparison.caveats}});
}

} // namespace danbi::history
