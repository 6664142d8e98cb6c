#include "monitor/json.h"

#include "base/text.h"

#include <unistd.h>

#include <array>

namespace danbi::runtime {

namespace {

// The length of the UTF-8 sequence that `text` starts with, or 0 if it is not a valid one.
std::size_t character_length(std::string_view text)
{
    const auto lead = static_cast<unsigned char>(text[0]);
    const std::size_t length = lead < 0x80   ? 1
                               : lead < 0xC2 ? 0
                               : lead < 0xE0 ? 2
                               : lead < 0xF0 ? 3
                               : lead < 0xF5 ? 4
                                             : 0;
    if (length <= 1 || length > text.size())
        return length == 1 ? 1 : 0;
    std::uint32_t code = lead & (0xFFU >> (length + 1));
    for (std::size_t i = 1; i < length; ++i) {
        const auto byte = static_cast<unsigned char>(text[i]);
        if (byte >> 6 != 2)
            return 0;
        code = code << 6 | (byte & 0x3FU);
    }
    constexpr std::array<std::uint32_t, 5> shortest{0, 0, 0x80, 0x800, 0x10000};
    return code >= shortest[length] && code <= 0x10FFFF && code >> 11 != 0x1B ? length : 0;
}

// Kernels' messages may hold any bytes, and JSON may not.
void append_quoted(std::string &json, std::string_view text)
{
    json += '"';
    while (!text.empty()) {
        const std::size_t length = character_length(text);
        const auto first = static_cast<unsigned char>(text[0]);
        if (length == 0)
            json += "\\ufffd";
        else if (first < ' ')
            json += {'\\', 'u', '0', '0', first < 16 ? '0' : '1', "0123456789abcdef"[first % 16]};
        else if (first == '"' || first == '\\')
            json += {'\\', text[0]};
        else
            json += text.substr(0, length);
        text.remove_prefix(length == 0 ? 1 : length);
    }
    json += '"';
}

class Object {
public:
    Object &text(std::string_view key, std::string_view value)
    {
        append_quoted(field(key), value);
        return *this;
    }

    Object &count(std::string_view key, std::uint64_t value) { return raw(key, std::to_string(value)); }
    Object &seconds(std::string_view key, double value) { return raw(key, fixed(value, 9)); }
    Object &flag(std::string_view key, bool value) { return raw(key, value ? "true" : "false"); }

    template <typename Item, typename Describe>
    Object &list(std::string_view key, const std::vector<Item> &items, Describe describe)
    {
        field(key) += '[';
        for (const Item &item : items)
            json_ += (&item == items.data() ? "" : ", ") + describe(item);
        json_ += ']';
        return *this;
    }

    Object &raw(std::string_view key, std::string_view json)
    {
        field(key) += json;
        return *this;
    }

    std::string close() const { return json_ + "}"; }

private:
    std::string &field(std::string_view key)
    {
        json_.append(json_.empty() ? "{\"" : ", \"").append(key);
        return json_ += "\": ";
    }

    std::string json_;
};

std::string kernel_json(const KernelStats &kernel)
{
    return Object()
        .text("name", kernel.name)
        .flag("parallel", kernel.parallel)
        .flag("ended", kernel.ended)
        .count("firings", kernel.firings)
        .seconds("work_seconds", kernel.work_seconds)
        .seconds("active_seconds", kernel.active_seconds)
        .seconds("ready_seconds", kernel.ready_seconds)
        .seconds("empty_seconds", kernel.empty_seconds)
        .seconds("full_seconds", kernel.full_seconds)
        .seconds("ticket_seconds", kernel.ticket_seconds)
        .close();
}

std::string queue_json(const QueueStats &queue)
{
    return Object()
        .text("from", queue.from)
        .text("to", queue.to)
        .count("item_size", queue.item_size)
        .count("capacity", queue.capacity)
        .count("pushed", queue.pushed)
        .count("popped", queue.popped)
        .count("left", queue.left())
        .count("fused_items", queue.fused_items)
        .seconds("fill_seconds", queue.fill_seconds)
        .close();
}

std::string wait_json(const StuckWait &wait)
{
    return Object()
        .text("kernel", wait.kernel)
        .text("from", wait.from)
        .text("to", wait.to)
        .text("wants", wait.wants)
        .close();
}

Object &with_resize(Object &&object, const Resize &resize)
{
    return object.text("from", resize.from).text("to", resize.to).count("capacity", resize.capacity);
}

} // namespace

std::string stats_json(const Stats &stats, std::string_view type)
{
    Object object;
    if (!type.empty())
        object.text("type", type);
    object.count("format", 1).text("status", stats.status).count("workers", stats.workers);
    object.text("scheduler", stats.scheduler).seconds("seconds", stats.seconds);
    return object.list("kernels", stats.kernels, kernel_json)
               .list("queues", stats.queues, queue_json)
               .close() +
           "\n";
}

std::string event_json(const Event &event)
{
    constexpr std::array types{"grew", "warning", "failure", "deadlock"};
    Object object;
    object.text("type", types[static_cast<std::size_t>(event.kind)]);
    if (event.kind == Event::Kind::grew)
        return with_resize(std::move(object), *event.resize).close() + "\n";

    object.text("message", event.message);
    if (!event.kernel.empty() || event.kind == Event::Kind::failure)
        object.text("kernel", event.kernel);
    if (event.kind == Event::Kind::deadlock)
        object.list("waits", event.waits, wait_json);
    if (event.resize)
        object.raw("fix", with_resize({}, *event.resize).close());
    return object.close() + "\n";
}

std::string hello_json(std::string_view program)
{
    const auto process = static_cast<std::uint64_t>(getpid());
    return Object()
               .text("type", "hello")
               .count("protocol", 1)
               .text("name", program)
               .count("pid", process)
               .close() +
           "\n";
}

} // namespace danbi::runtime
