#include "app/services/verify/report.h"

#include <nlohmann/json.hpp>

namespace danbi::verify {

NLOHMANN_JSON_SERIALIZE_ENUM(Report::Verdict, {{Report::Verdict::failed, "failed"},
                                               {Report::Verdict::same, "same"},
                                               {Report::Verdict::different, "different"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trial, workers, status, seconds)

namespace {

using Json = nlohmann::json;

Json side_object(int workers, const std::optional<std::string> &value)
{
    return {{"workers", workers}, {"value", value ? Json(*value) : Json()}};
}

void read_side(const Json &object, int &workers, std::optional<std::string> &value)
{
    workers = object.at("workers");
    if (!object.at("value").is_null())
        value = object.at("value").get<std::string>();
}

Json difference_object(const Difference &difference)
{
    return {{"from", difference.from},
            {"to", difference.to},
            {"type", difference.type},
            {"item", difference.item},
            {"field", difference.field},
            {"expected", side_object(difference.expected_workers, difference.expected)},
            {"found", side_object(difference.found_workers, difference.found)},
            {"hint", difference.hint}};
}

Difference difference_from(const Json &object)
{
    Difference difference{.from = object.at("from"),
                          .to = object.at("to"),
                          .type = object.at("type"),
                          .item = object.at("item"),
                          .field = object.at("field"),
                          .hint = object.at("hint")};
    read_side(object.at("expected"), difference.expected_workers, difference.expected);
    read_side(object.at("found"), difference.found_workers, difference.found);
    return difference;
}

} // namespace

std::string to_json(const Report &report)
{
    const Json object{{"format", 1},
                      {"verdict", report.verdict},
                      {"message", report.message},
                      {"runs", report.trials},
                      {"difference", report.difference ? difference_object(*report.difference) : Json()},
                      {"items", report.items},
                      {"notes", report.notes}};
    return object.dump(2, ' ', false, Json::error_handler_t::replace);
}

std::optional<Report> parse_report(std::string_view json)
{
    try {
        const Json object = Json::parse(json);
        Report report{
            .verdict = object.at("verdict"), .message = object.at("message"), .items = object.at("items")};
        object.at("runs").get_to(report.trials);
        object.at("notes").get_to(report.notes);
        if (!object.at("difference").is_null())
            report.difference = difference_from(object.at("difference"));
        return report;
    } catch (const Json::exception &) {
        return std::nullopt;
    }
}

} // namespace danbi::verify
