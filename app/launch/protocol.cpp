// Reads the runtime's JSON: protocol messages, and the statistics that they share with --stats files.
#include "app/launch/protocol.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cstring>
#include <fstream>
#include <sstream>

namespace danbi::launch {

NLOHMANN_JSON_SERIALIZE_ENUM(RunStatus, {{RunStatus::running, "running"},
                                         {RunStatus::finished, "finished"},
                                         {RunStatus::failed, "failed"},
                                         {RunStatus::deadlock, "deadlock"},
                                         {RunStatus::stopped, "stopped"},
                                         {RunStatus::cancelled, "cancelled"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Wants,
                             {{Wants::items, "items"}, {Wants::room, "room"}, {Wants::ticket, "ticket"}})

namespace {

using Json = nlohmann::json;

// A field that is missing or null keeps its default.
template <typename Value>
void take(const Json &object, const char *key, Value &value)
{
    if (const auto found = object.find(key); found != object.end() && !found->is_null())
        found->get_to(value);
}

std::string text(const Json &object, const char *key)
{
    std::string value;
    take(object, key, value);
    return value;
}

KernelStats kernel_from(const Json &object)
{
    KernelStats kernel{.name = object.at("name")};
    take(object, "parallel", kernel.parallel);
    take(object, "ended", kernel.ended);
    take(object, "firings", kernel.firings);
    take(object, "work_seconds", kernel.work_seconds);
    take(object, "active_seconds", kernel.active_seconds);
    take(object, "empty_seconds", kernel.empty_seconds);
    take(object, "full_seconds", kernel.full_seconds);
    take(object, "ticket_seconds", kernel.ticket_seconds);
    take(object, "ready_seconds", kernel.ready_seconds);
    return kernel;
}

QueueStats queue_from(const Json &object)
{
    QueueStats queue{.from = object.at("from"), .to = object.at("to")};
    take(object, "item_size", queue.item_size);
    take(object, "capacity", queue.capacity);
    take(object, "pushed", queue.pushed);
    take(object, "popped", queue.popped);
    take(object, "left", queue.left);
    take(object, "fused_items", queue.fused_items);
    take(object, "fill_seconds", queue.fill_seconds);
    return queue;
}

RunStats stats_from(const Json &object)
{
    RunStats stats;
    take(object, "status", stats.status);
    take(object, "workers", stats.workers);
    take(object, "scheduler", stats.scheduler);
    take(object, "seconds", stats.seconds);
    for (const Json &kernel : object.at("kernels"))
        stats.kernels.push_back(kernel_from(kernel));
    for (const Json &queue : object.at("queues"))
        stats.queues.push_back(queue_from(queue));
    return stats;
}

QueueCapacity capacity_from(const Json &object)
{
    return {.from = object.at("from"), .to = object.at("to"), .capacity = object.at("capacity")};
}

Hello hello_from(const Json &object)
{
    Hello hello{.protocol = object.at("protocol"), .name = text(object, "name")};
    take(object, "pid", hello.pid);
    return hello;
}

Deadlock deadlock_from(const Json &object)
{
    Deadlock deadlock{.message = text(object, "message")};
    if (const auto waits = object.find("waits"); waits != object.end())
        for (const Json &wait : *waits)
            deadlock.waits.push_back(
                {wait.at("kernel"), text(wait, "from"), text(wait, "to"), wait.at("wants")});
    if (const auto fix = object.find("fix"); fix != object.end() && !fix->is_null())
        deadlock.fix = capacity_from(*fix);
    return deadlock;
}

std::optional<Message> message_from(const Json &object)
{
    const std::string type = object.at("type");
    if (type == "hello")
        return hello_from(object);
    if (type == "sample")
        return Sample{stats_from(object)};
    if (type == "grew")
        return Grew{capacity_from(object)};
    if (type == "warning")
        return Warning{text(object, "kernel"), text(object, "message")};
    if (type == "failure")
        return Failure{text(object, "kernel"), text(object, "message")};
    if (type == "deadlock")
        return deadlock_from(object);
    if (type == "end")
        return End{stats_from(object)};
    return std::nullopt;
}

} // namespace

std::optional<RunStats> parse_stats(std::string_view text, std::string &error)
{
    try {
        const Json object = Json::parse(text);
        if (const int format = object.at("format"); format != 1) {
            error = fmt::format("statistics of format {}, but this version reads format 1", format);
            return std::nullopt;
        }
        return stats_from(object);
    } catch (const Json::exception &fault) {
        const std::string_view what = fault.what(); // "[json.exception.KIND] CAUSE"
        error = fmt::format("not what --stats writes: {}", what.substr(what.find(' ') + 1));
        return std::nullopt;
    }
}

std::optional<RunStats> read_stats_file(const std::filesystem::path &file, std::string &error)
{
    const std::ifstream stream(file, std::ios::binary);
    if (!stream) {
        error = fmt::format("cannot read {}: {}", file.string(), std::strerror(errno));
        return std::nullopt;
    }
    std::ostringstream text;
    text << stream.rdbuf();
    auto stats = parse_stats(text.view(), error);
    if (!stats)
        error = fmt::format("{}: {}", file.string(), error);
    return stats;
}

std::optional<Message> parse_message(std::string_view line)
{
    try {
        return message_from(Json::parse(line));
    } catch (const Json::exception &) {
        return std::nullopt;
    }
}

std::vector<Message> MessageReader::feed(std::string_view bytes)
{
    std::vector<Message> messages;
    while (!bytes.empty()) {
        const std::size_t end = bytes.find('\n');
        const std::string_view piece = bytes.substr(0, end);
        skipping_ = skipping_ || line_.size() + piece.size() > longest_line;
        if (!skipping_)
            line_ += piece;
        if (end == std::string_view::npos)
            break;
        if (auto message = skipping_ ? std::nullopt : parse_message(line_))
            messages.push_back(std::move(*message));
        line_.clear();
        skipping_ = false;
        bytes.remove_prefix(end + 1);
    }
    return messages;
}

} // namespace danbi::launch
