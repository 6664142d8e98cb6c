#include "observe/messages.h"

#include "base/json_object.h"
#include "execution/call_log.h"
#include "execution/kernel.h"
#include "execution/pause_state.h"
#include "observe/live_params.h"
#include "observe/probe.h"
#include "policies/critical_path.h"
#include "policies/diagnosis.h"
#include "policies/run_graph.h"

#include <endian.h>
#include <unistd.h>

#include <array>

namespace danbi::runtime {

namespace {

// Writes statistics by following the lists of fields in base/stats.h.
struct StatsWriter {
    const bool is_distributed, is_sample;

    template <typename Struct>
    JsonObject &add_fields(JsonObject &&object, const Struct &values) const
    {
        Struct::for_each_field([&](const char *name, auto member, Presence presence = Presence::always) {
            if (is_written(values.*member, presence))
                object.raw(name, json_of(values.*member));
        });
        return object;
    }

    template <typename Value>
    bool is_written(const Value &value, Presence presence) const
    {
        if constexpr (std::is_constructible_v<bool, Value>)
            if (presence == Presence::if_set)
                return static_cast<bool>(value);
        return presence == Presence::if_distributed ? is_distributed
                                                    : presence != Presence::not_in_samples || !is_sample;
    }

    static std::string json_of(bool flag) { return flag ? "true" : "false"; }
    static std::string json_of(int count) { return std::to_string(count); }
    static std::string json_of(std::uint64_t count) { return std::to_string(count); }
    static std::string json_of(double real) { return fixed(real, 9); }
    static std::string json_of(const std::optional<double> &real) { return json_of(*real); }
    static std::string json_of(const std::string &text) { return json_text(text); }
    static std::string json_of(RunStatus status) { return json_text(status_name(status)); }
    std::string json_of(const auto &values) const { return add_fields({}, values).close(); }

    template <typename Item>
    std::string json_of(const std::vector<Item> &items) const
    {
        return json_list(items, [&](const Item &item) { return json_of(item); });
    }
};

JsonObject stats_object(const Stats &stats, std::string_view type)
{
    JsonObject object = type.empty() ? JsonObject() : JsonObject(type);
    object.count("format", stats_format);
    const StatsWriter writer{stats.is_distributed(), type == "sample"};
    JsonObject whole = std::move(writer.add_fields(std::move(object), stats));
    if (type.empty()) { // A viewer applies the rule itself, to any span that it likes.
        const RunGraph graph(stats);
        whole.raw("diagnosis", json_of(diagnose(graph, stats, stats)));
        if (const CriticalPath path = find_critical_path(graph, stats, stats); !path.steps.empty())
            whole.raw("critical_path", json_of(path));
    }
    return whole;
}

std::string wait_json(const StuckWait &wait)
{
    return JsonObject()
        .text("kernel", wait.kernel)
        .text("from", wait.from)
        .text("to", wait.to)
        .text("wants", wait.wants)
        .close();
}

JsonObject &with_resize(JsonObject &&object, const Resize &resize)
{
    return object.text("from", resize.from).text("to", resize.to).count("capacity", resize.capacity);
}

std::string window_json(const OpenWindow &window)
{
    return JsonObject()
        .text("to", window.queue->to)
        .text("side", window.pops ? "pop" : "push")
        .count("first", window.first)
        .count("count", window.count)
        .count("shown", window.shown)
        .close();
}

std::string firing_json(const FiringState &firing)
{
    JsonObject object;
    object.text("kernel", firing.kernel->name).text("wants", firing.wants);
    if (firing.number != never)
        object.count("number", firing.number);
    if (firing.ticket != never)
        object.count("ticket", firing.ticket);
    if (firing.queue)
        object.text("to", firing.queue->to).count("count", firing.count);
    return object.list("windows", firing.windows, window_json).close();
}

} // namespace

void pack_call(std::string &packed, Call call)
{
    do {
        const Nanos piece = std::min<Nanos>(call.duration, UINT32_MAX);
        const struct {
            std::uint64_t start;
            std::uint32_t duration, kernel;
        } record{htole64(call.start), htole32(piece), htole32(call.kernel)};
        static_assert(sizeof(record) == packed_call_size);
        packed.append(reinterpret_cast<const char *>(&record), sizeof(record));
        call.start += piece;
        call.duration -= piece;
    } while (call.duration > 0);
}

std::string stats_json(const Stats &stats, std::string_view type)
{
    return stats_object(stats, type).line();
}

std::string event_json(const Event &event)
{
    constexpr std::array types{"grew", "warning", "failure", "deadlock"};
    JsonObject object(types[static_cast<std::size_t>(event.kind)]);
    if (event.kind == Event::Kind::grew)
        return with_resize(std::move(object), *event.resize).line();

    object.text("message", event.message);
    if (!event.kernel.empty() || event.kind == Event::Kind::failure)
        object.text("kernel", event.kernel);
    if (event.kind == Event::Kind::deadlock)
        object.list("waits", event.waits, wait_json);
    if (!event.call.empty())
        object.raw("call", event.call);
    if (event.resize)
        object.raw("fix", with_resize({}, *event.resize).close());
    return object.line();
}

std::string hello_json(std::string_view program, const std::vector<std::string> &threads,
                       const LiveParams *params, const std::vector<int> &processes_to_debug)
{
    const auto describe = [](const LiveParams::Entry &entry) {
        const danbi_tunable &tunable = *entry.tunable;
        JsonObject object;
        object.text("name", tunable.name).text("type", tunable.type);
        if (entry.value)
            object.text("value", *entry.value);
        for (const auto &[key, bound] : {std::pair{"min", tunable.min}, {"max", tunable.max}})
            if (bound && !std::string_view(bound).ends_with("inf"))
                object.raw(key, bound);
        std::vector<std::string_view> choices;
        for (const char *const *choice = tunable.choices; choice && *choice; ++choice)
            choices.emplace_back(*choice);
        if (!choices.empty())
            object.list("choices", choices, json_text);
        if (entry.note)
            object.text("note", entry.note);
        return object.close();
    };
    return JsonObject("hello")
        .count("protocol", 1)
        .text("name", program)
        .count("pid", static_cast<std::uint64_t>(getpid()))
        .list("debug_pids", processes_to_debug, [](int pid) { return std::to_string(pid); })
        .list("threads", threads, json_text)
        .list("params", params ? params->list() : std::vector<LiveParams::Entry>(), describe)
        .line();
}

std::string graph_json(const std::vector<GraphFile> &files)
{
    const auto describe = [](const GraphFile &file) {
        return JsonObject().text("name", file.name).text("text", file.text).close();
    };
    return JsonObject("graph").list("files", files, describe).line();
}

std::string paused_json(const PauseState &pause, const Stats &stats)
{
    JsonObject object = stats_object(stats, "paused");
    object.text("reason", pause.reason).text("message", pause.message);
    if (pause.kernel)
        object.text("kernel", pause.kernel->name);
    if (pause.reason == "breakpoint")
        object.count("breakpoint", pause.breakpoint);
    if (pause.item != never)
        object.count("item", pause.item);
    return object.list("firings", pause.firings, firing_json).line();
}

std::string refused_json(std::string_view message, std::string_view command)
{
    return JsonObject("refused").text("message", message).text("command", command).line();
}

std::string changed_json(const std::map<std::string, std::string> &values, bool is_answer)
{
    const auto describe = [](const auto &entry) {
        return JsonObject().text("name", entry.first).text("value", entry.second).close();
    };
    return JsonObject("changed")
        .list("values",
              std::vector<std::pair<std::string_view, std::string_view>>(values.begin(), values.end()),
              describe)
        .raw("answer", is_answer ? "true" : "false")
        .line();
}

std::string calls_json(std::size_t thread, std::string_view packed, std::uint64_t dropped)
{
    return JsonObject("calls")
        .count("thread", thread)
        .count("dropped", dropped)
        .base64("calls", packed)
        .line();
}

std::string items_json(JsonObject start, const Capture &items)
{
    return start.count("first", items.first).base64("bytes", items.bytes).line();
}

} // namespace danbi::runtime
