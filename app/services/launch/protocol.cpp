// Reads the runtime's JSON: protocol messages, and the statistics that they share with --stats files.
#include "app/services/launch/protocol.h"

#include "app/services/launch/json_limits.h"
#include "graphs/file/disk.h"
#include "graphs/file/encoding.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <stdexcept>

namespace danbi::launch {

NLOHMANN_JSON_SERIALIZE_ENUM(Wants, {{Wants::items, "items"},
                                     {Wants::room, "room"},
                                     {Wants::ticket, "ticket"},
                                     {Wants::descriptor, "descriptor"},
                                     {Wants::time, "time"},
                                     {Wants::step, "step"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Window::Side, {{Window::Side::pop, "pop"}, {Window::Side::push, "push"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Paused::Reason, {{Paused::Reason::pause, "pause"},
                                              {Paused::Reason::start, "start"},
                                              {Paused::Reason::step, "step"},
                                              {Paused::Reason::breakpoint, "breakpoint"},
                                              {Paused::Reason::blocked, "blocked"}})

namespace {

// The library would cast any number to any integer type, whether it fits or not.
template <typename Value, typename = void>
struct CheckedSerializer : nlohmann::adl_serializer<Value> {
    template <typename AnyJson>
    static auto from_json(const AnyJson &json, Value &value)
        -> decltype(nlohmann::adl_serializer<Value>::from_json(json, value))
    {
        if constexpr (std::is_integral_v<Value> && !std::is_same_v<Value, bool>) {
            using Range = std::numeric_limits<Value>;
            if (const auto number = json.template get<long double>();
                number < Range::min() || number > Range::max())
                throw std::out_of_range("a count is out of range");
        }
        nlohmann::adl_serializer<Value>::from_json(json, value);
    }
};

using Json = nlohmann::basic_json<std::map, std::vector, std::string, bool, std::int64_t, std::uint64_t,
                                  double, std::allocator, CheckedSerializer>;

Json parsed(std::string_view text)
{
    check_json_size(text);
    // The library's syntax errors quote all the blanks before them, with eight bytes for a line break or a
    // tab.
    constexpr std::ptrdiff_t most_quoted = 1 << 20;
    const auto is_break_or_tab = [](char c) { return c == '\n' || c == '\r' || c == '\t'; };
    if (std::ssize(text) <= most_quoted || std::ranges::count_if(text, is_break_or_tab) <= most_quoted)
        return Json::parse(text);
    std::string one_line(text);
    std::ranges::replace_if(one_line, is_break_or_tab, ' ');
    return Json::parse(std::string_view(one_line));
}

// A field that is missing or null gives `otherwise`.
template <typename Value = std::string>
Value field(const Json &object, const char *key, Value otherwise = {})
{
    const auto found = object.find(key);
    if (found == object.end() || found->is_null())
        return otherwise;
    if constexpr (requires { otherwise.has_value(); })
        return found->get<typename Value::value_type>();
    else
        return found->get<Value>();
}

// A list that is missing is empty.
template <typename Reader>
auto list(const Json &object, const char *key, Reader read)
{
    std::vector<decltype(read(object))> values;
    if (const auto found = object.find(key); found != object.end())
        for (const Json &entry : *found)
            values.push_back(read(entry));
    return values;
}

std::string from_base64(std::string_view text)
{
    static constexpr auto sextets = [] {
        constexpr std::string_view digits =
            "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        std::array<int, 256> table{};
        table.fill(-1);
        for (std::size_t i = 0; i < digits.size(); ++i)
            table[static_cast<unsigned char>(digits[i])] = static_cast<int>(i);
        return table;
    }();
    const std::string_view digits = text.substr(0, text.find('='));
    std::string bytes(digits.size() * 3 / 4, 0);
    char *out = bytes.data();
    unsigned bits = 0;
    int held = 0;
    for (const char digit : digits) {
        const int sextet = sextets[static_cast<unsigned char>(digit)];
        if (sextet < 0)
            throw std::invalid_argument("not Base64");
        bits = bits << 6 | static_cast<unsigned>(sextet);
        held += 6;
        if (held >= 8) {
            held -= 8;
            *out++ = static_cast<char>(bits >> held);
        }
    }
    return bytes;
}

// Reads statistics by following the runtime's lists of their fields.
template <typename Value>
void read_into(const Json &json, Value &value)
{
    using runtime::HasFields, runtime::Presence;
    if constexpr (HasFields<Value>) {
        Value::for_each_field([&](const char *name, auto member, Presence presence = Presence::always) {
            if (presence == Presence::required)
                read_into(json.at(name), value.*member);
            else if (const auto found = json.find(name); found != json.end() && !found->is_null())
                read_into(*found, value.*member);
        });
    } else if constexpr (requires { requires HasFields<typename Value::value_type>; }) {
        for (const Json &entry : json)
            read_into(entry, value.emplace_back());
    } else if constexpr (std::is_same_v<Value, RunStatus>) {
        if (json.is_string())
            value = runtime::status_named(json.get_ref<const std::string &>()).value_or(value);
    } else if constexpr (std::is_same_v<Value, std::optional<double>>) {
        value = json.get<double>();
    } else {
        json.get_to(value);
    }
}

RunStats stats_from(const Json &object)
{
    RunStats stats;
    read_into(object, stats);
    if (stats.progress)
        stats.progress = std::clamp(*stats.progress, 0.0, 1.0);
    return stats;
}

QueueCapacity capacity_from(const Json &object)
{
    return {.from = object.at("from"), .to = object.at("to"), .capacity = object.at("capacity")};
}

Deadlock deadlock_from(const Json &object)
{
    Deadlock deadlock{.message = field(object, "message")};
    deadlock.waits = list(object, "waits", [](const Json &wait) {
        return Wait{wait.at("kernel"), field(wait, "from"), field(wait, "to"), wait.at("wants")};
    });
    if (const auto fix = object.find("fix"); fix != object.end() && !fix->is_null())
        deadlock.fix = capacity_from(*fix);
    return deadlock;
}

GraphFile file_from(const Json &object)
{
    return {.name = object.at("name"), .text = object.at("text")};
}

Calls calls_from(const Json &object)
{
    static_assert(sizeof(Call) == 16 && std::endian::native == std::endian::little);
    const std::string bytes = from_base64(object.at("calls").get_ref<const std::string &>());
    Calls calls{.thread = object.at("thread"), .calls = std::vector<Call>(bytes.size() / sizeof(Call))};
    if (!calls.calls.empty())
        std::memcpy(calls.calls.data(), bytes.data(), calls.calls.size() * sizeof(Call));
    calls.dropped = field<std::uint64_t>(object, "dropped");
    return calls;
}

Window window_from(const Json &object)
{
    Window window{.to = object.at("to"),
                  .side = object.at("side"),
                  .first = object.at("first"),
                  .count = object.at("count")};
    window.shown = std::max(field<std::uint64_t>(object, "shown"), window.count);
    return window;
}

ItemWindow item_window_from(const Json &object)
{
    using enum runtime::CallWindow::Use;
    const std::string use = object.at("use");
    return {object.at("to"),    use == "pops" ? pops : use == "pushes" ? pushes : has_popped,
            object.at("first"), object.at("count"),
            object.at("shown"), from_base64(object.at("bytes").get_ref<const std::string &>())};
}

std::optional<KernelCall> call_from(const Json &failure)
{
    if (!failure.contains("call"))
        return std::nullopt;
    const Json &call = failure.at("call");
    return KernelCall{field(failure, "kernel"), call.at("first"), call.at("firings"),
                      list(call, "windows", item_window_from)};
}

using Number = std::optional<std::uint64_t>;

Firing firing_from(const Json &object)
{
    return {object.at("kernel"),
            field<Number>(object, "number"),
            field<Number>(object, "ticket"),
            field(object, "wants", Wants::step),
            field(object, "to"),
            field<std::uint64_t>(object, "count"),
            list(object, "windows", window_from)};
}

Paused paused_from(const Json &object)
{
    return {field(object, "reason", Paused::Reason::pause),
            field(object, "message"),
            field(object, "kernel"),
            field<Number>(object, "breakpoint"),
            field<Number>(object, "item"),
            list(object, "firings", firing_from),
            stats_from(object)};
}

LiveParam live_param_from(const Json &object)
{
    using Real = std::optional<double>;
    return {object.at("name"),
            object.at("type"),
            field<std::optional<std::string>>(object, "value"),
            field<Real>(object, "min"),
            field<Real>(object, "max"),
            field<std::vector<std::string>>(object, "choices"),
            field(object, "note")};
}

Assignment assignment_from(const Json &object)
{
    return {object.at("name"), object.at("value")};
}

std::optional<Message> message_from(const Json &object)
{
    const std::string type = object.at("type");
    if (type == "hello")
        return Hello{object.at("protocol"),
                     field(object, "name"),
                     field<std::int64_t>(object, "pid"),
                     field<std::vector<std::string>>(object, "threads"),
                     list(object, "params", live_param_from),
                     field<std::vector<std::int64_t>>(object, "debug_pids")};
    if (type == "sample")
        return Sample{stats_from(object)};
    if (type == "grew")
        return Grew{capacity_from(object)};
    if (type == "warning")
        return Warning{field(object, "kernel"), field(object, "message")};
    if (type == "failure")
        return Failure{field(object, "kernel"), field(object, "message"), call_from(object)};
    if (type == "deadlock")
        return deadlock_from(object);
    if (type == "graph")
        return GraphFiles{list(object, "files", file_from)};
    if (type == "calls")
        return calls_from(object);
    if (type == "paused")
        return paused_from(object);
    if (type == "resumed")
        return Resumed{};
    if (type == "items")
        return Items{object.at("to"), object.at("first"),
                     from_base64(object.at("bytes").get_ref<const std::string &>())};
    if (type == "probe")
        return Probe{object.at("id"), object.at("first"),
                     from_base64(object.at("bytes").get_ref<const std::string &>()),
                     field<std::size_t>(object, "part"), field<Number>(object, "edge")};
    if (type == "refused")
        return Refused{field(object, "message"), field(object, "command")};
    if (type == "changed")
        return Changed{list(object, "values", assignment_from), field(object, "answer", false)};
    if (type == "end")
        return End{stats_from(object)};
    return std::nullopt;
}

} // namespace

std::optional<RunStats> parse_stats(std::string_view text, std::string &error)
{
    try {
        const Json object = parsed(text);
        if (const int format = object.at("format"); format != runtime::stats_format) {
            error = fmt::format("statistics of format {}, but this version reads format {}", format,
                                runtime::stats_format);
            return std::nullopt;
        }
        return stats_from(object);
    } catch (const std::length_error &excess) {
        error = excess.what();
        return std::nullopt;
    } catch (const std::exception &fault) {
        const std::string_view what = fault.what(); // perhaps "[json.exception.KIND] CAUSE"
        error = fmt::format("not what --stats writes: {:.300}",
                            what.substr(what.starts_with('[') ? what.find(' ') + 1 : 0));
        return std::nullopt;
    }
}

std::optional<RunStats> read_stats_file(const std::filesystem::path &file, std::string &error)
{
    const auto text = graphs::read_file(file, error);
    if (!text) {
        error = fmt::format("cannot read {}: {}", file.string(), error);
        return std::nullopt;
    }
    auto stats = parse_stats(graphs::TextDecoder().decode(*text, true), error);
    if (!stats)
        error = fmt::format("{}: {}", file.string(), error);
    return stats;
}

std::optional<Message> parse_message(std::string_view line)
{
    try {
        // A probe's items are most of what a run sends, and the JSON library is slow to read a long string.
        // So where they stand last and have no escapes, it is given the line without them.
        constexpr std::string_view key = R"(, "bytes": ")", end = R"("})";
        const std::size_t found = line.starts_with(R"({"type": "probe")") ? line.find(key) : line.npos;
        const std::string_view rest = found == line.npos ? "" : line.substr(found + key.size());
        if (!rest.ends_with(end) || rest.find('"') != rest.size() - end.size() ||
            rest.find('\\') != rest.npos)
            return message_from(parsed(line));
        Message message =
            message_from(parsed(std::string(line.substr(0, found + key.size())).append(end))).value();
        std::get<Probe>(message).bytes = from_base64(rest.substr(0, rest.size() - end.size()));
        return message;
    } catch (const std::exception &) {
        return std::nullopt;
    }
}

} // namespace danbi::launch
