#include "observe/messages.h"

#include "execution/call_log.h"
#include "execution/kernel.h"
#include "execution/pause_state.h"
#include "observe/json_object.h"
#include "observe/probe.h"

#include <endian.h>
#include <unistd.h>

#include <array>

namespace danbi::runtime {

namespace {

std::string kernel_json(const KernelStats &kernel, bool with_histogram, bool with_rank)
{
    JsonObject object;
    object.text("name", kernel.name)
        .flag("parallel", kernel.parallel)
        .flag("ended", kernel.ended)
        .count("firings", kernel.firings)
        .real("work_seconds", kernel.work_seconds)
        .real("active_seconds", kernel.active_seconds)
        .real("ready_seconds", kernel.ready_seconds)
        .real("empty_seconds", kernel.empty_seconds)
        .real("full_seconds", kernel.full_seconds)
        .real("ticket_seconds", kernel.ticket_seconds);
    if (with_rank)
        object.count("rank", kernel.rank).count("spread_firings", kernel.spread_firings);
    if (with_histogram)
        object.list("histogram", kernel.histogram, [](std::uint64_t count) { return std::to_string(count); });
    return object.close();
}

std::string queue_json(const QueueStats &queue)
{
    JsonObject object;
    object.text("from", queue.from)
        .text("to", queue.to)
        .count("item_size", queue.item_size)
        .count("capacity", queue.capacity)
        .count("pushed", queue.pushed)
        .count("popped", queue.popped)
        .count("left", queue.left())
        .count("fused_items", queue.fused_items)
        .real("fill_seconds", queue.fill_seconds);
    if (queue.cut)
        object.flag("cut", true);
    return object.close();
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

std::string breakdown_json(const Breakdown &breakdown)
{
    return JsonObject()
        .real("kernel_seconds", breakdown.kernel)
        .real("queue_seconds", breakdown.queue)
        .real("scheduler_seconds", breakdown.scheduler)
        .real("stall_seconds", breakdown.stall)
        .real("idle_seconds", breakdown.idle)
        .close();
}

JsonObject stats_object(const Stats &stats, std::string_view type)
{
    JsonObject object = type.empty() ? JsonObject() : JsonObject(type);
    object.count("format", 1).text("status", stats.status).count("workers", stats.workers);
    object.text("scheduler", stats.scheduler).real("seconds", stats.seconds);
    if (stats.ranks > 1)
        object.count("ranks", stats.ranks);
    if (stats.progress)
        object.real("progress", *stats.progress);
    object.raw("breakdown", breakdown_json(stats.breakdown));
    const auto [qes, pss, prs, steals, fallbacks] = stats.decisions;
    object.raw("decisions", JsonObject()
                                .count("qes", qes)
                                .count("pss", pss)
                                .count("prs", prs)
                                .count("steals", steals)
                                .count("fallbacks", fallbacks)
                                .close());
    const auto describe = [&](const KernelStats &kernel) {
        return kernel_json(kernel, type != "sample", stats.ranks > 1);
    };
    return object.list("kernels", stats.kernels, describe).list("queues", stats.queues, queue_json);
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
    if (event.resize)
        object.raw("fix", with_resize({}, *event.resize).close());
    return object.line();
}

std::string hello_json(std::string_view program, const std::vector<std::string> &threads)
{
    return JsonObject("hello")
        .count("protocol", 1)
        .text("name", program)
        .count("pid", static_cast<std::uint64_t>(getpid()))
        .list("threads", threads, json_text)
        .line();
}

std::string graph_json(const std::vector<GraphFile> &files)
{
    const auto describe = [](const GraphFile &file) {
        return JsonObject().text("name", file.name).text("text", file.text).close();
    };
    return JsonObject("graph").list("files", files, describe).line();
}

std::string paused_json(const PauseState &halt, const Stats &stats)
{
    JsonObject object = stats_object(stats, "paused");
    object.text("reason", halt.reason).text("message", halt.message);
    if (halt.kernel)
        object.text("kernel", halt.kernel->name);
    if (halt.reason == "breakpoint")
        object.count("breakpoint", halt.breakpoint);
    if (halt.item != never)
        object.count("item", halt.item);
    return object.list("firings", halt.firings, firing_json).line();
}

std::string resumed_json()
{
    return JsonObject("resumed").line();
}

std::string refused_json(std::string_view message)
{
    return JsonObject("refused").text("message", message).line();
}

std::string calls_json(std::size_t thread, std::string_view packed, std::uint64_t dropped)
{
    return JsonObject("calls")
        .count("thread", thread)
        .count("dropped", dropped)
        .base64("calls", packed)
        .line();
}

std::string items_json(std::string_view queue, const Capture &items)
{
    return JsonObject("items")
        .text("to", queue)
        .count("first", items.first)
        .base64("bytes", items.bytes)
        .line();
}

std::string probe_json(std::uint64_t id, const Capture &items)
{
    return JsonObject("probe")
        .count("id", id)
        .count("first", items.first)
        .base64("bytes", items.bytes)
        .line();
}

} // namespace danbi::runtime
