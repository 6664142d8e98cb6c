#include "app/services/compare/results.h"

#include <nlohmann/json.hpp>

namespace danbi::compare {

using Json = nlohmann::ordered_json;

std::string to_json(const Results &results)
{
    Json schedulers = Json::array();
    for (const Result &each : results.schedulers) {
        Json &entry = schedulers.emplace_back(Json{{"name", each.scheduler}});
        if (each.failure.empty())
            entry.update({{"cut", each.was_cut},
                          {"seconds", each.seconds},
                          {"speed", each.speed},
                          {"utilisation", each.utilisation},
                          {"stall", each.stall}});
        else
            entry["failure"] = each.failure;
    }
    return Json{
        {"format", 1}, {"workers", results.workers}, {"schedulers", schedulers}, {"notes", results.notes}}
        .dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::optional<Results> parse_results(std::string_view json)
{
    try {
        const Json object = Json::parse(json);
        Results results{.workers = object.at("workers"), .notes = object.at("notes")};
        for (const Json &entry : object.at("schedulers"))
            results.schedulers.push_back({.scheduler = entry.at("name"),
                                          .failure = entry.value("failure", ""),
                                          .was_cut = entry.value("cut", false),
                                          .seconds = entry.value("seconds", 0.0),
                                          .speed = entry.value("speed", 0.0),
                                          .utilisation = entry.value("utilisation", 0.0),
                                          .stall = entry.value("stall", 0.0)});
        return results;
    } catch (const Json::exception &) {
        return std::nullopt;
    }
}

} // namespace danbi::compare
