#include "app/services/debug_client/lines/inspection.h"

#include "app/services/debug_client/parsing.h"
#include "graphs/analysis/plan.h"
#include "graphs/model/item_layout.h"

#include <fmt/core.h>

#include <cstring>
#include <set>
#include <utility>

namespace danbi::debug_client {
namespace {

using runtime::CallRecord;
using runtime::CallWindow;

// The runtime has no debugging information, so its symbols need a type.
std::string current_call()
{
    return fmt::format("*(unsigned long *)&{}", runtime::current_call_symbol);
}

// Gives fewer bytes where the memory ends.
void read_memory(MiClient &mi, int thread, std::uint64_t address, std::uint64_t size,
                 const std::function<void(const std::string &)> &done)
{
    mi.send(fmt::format("-data-read-memory-bytes --thread {} {} {}", thread, address, size),
            [done](const MiValue &reply) {
                const std::string_view digits = reply["memory"][""]["contents"].text;
                std::string bytes;
                for (std::size_t i = 0; i + 1 < digits.size(); i += 2)
                    bytes +=
                        static_cast<char>(parse_number<unsigned char>(digits.substr(i, 2), 16).value_or(0));
                done(bytes);
            });
}

// `listed` holds the bytes of the call's CallWindows.
void read_windows(MiClient &mi, int thread, const graphs::Plan &plan, const std::string &listed,
                  const std::shared_ptr<LocatedCall> &found)
{
    constexpr std::uint64_t most_items = 4096, most_bytes = 64 << 10;
    for (std::size_t at = 0; at + sizeof(CallWindow) <= listed.size(); at += sizeof(CallWindow)) {
        CallWindow window;
        std::memcpy(&window, listed.data() + at, sizeof window);
        if (window.queue >= plan.queues.size())
            continue;
        const graphs::PlanQueue &queue = plan.queues[window.queue];
        const std::uint64_t size = graphs::item_size(queue.type, plan.records).value_or(1);
        const std::uint64_t items =
            std::min(window.shown, std::clamp<std::uint64_t>(most_bytes / size, 1, most_items));
        const std::size_t place = found->call.windows.size();
        found->call.windows.push_back(
            {queue.to.text(), window.use, window.first, window.count, window.shown});
        read_memory(mi, thread, reinterpret_cast<std::uintptr_t>(window.items), items * size,
                    [found, place](const std::string &bytes) { found->call.windows[place].bytes = bytes; });
    }
}

Variable variable_from(const MiValue &object, const std::string &name)
{
    const bool has_parts = object["numchild"].number() > 0 || object["has_more"].number() > 0 ||
                           (object["dynamic"].number() > 0 && object["displayhint"].text != "string");
    return {has_parts ? object["name"].text : "", name, object["type"].text,
            object.is_error() ? "<" + object["msg"].text + ">" : object["value"].text};
}

} // namespace

void read_stack(MiClient &mi, int thread, const std::function<void(std::vector<launch::Frame>)> &done)
{
    mi.send(fmt::format("-stack-list-frames --thread {} 0 999", thread), [done](const MiValue &reply) {
        std::vector<launch::Frame> stack;
        for (const MiValue &frame : reply["stack"].items)
            if (runtime::is_kernel_code(frame["func"].text, frame["fullname"].text))
                stack.push_back({frame["func"].text, frame["fullname"].text, frame["line"].number(),
                                 frame["level"].number()});
        done(std::move(stack));
    });
}

void read_record(MiClient &mi, int thread, std::uint64_t address,
                 const std::function<void(std::optional<CallRecord>)> &done)
{
    read_memory(mi, thread, address, sizeof(CallRecord), [done](const std::string &bytes) {
        std::optional<CallRecord> record;
        if (bytes.size() == sizeof(CallRecord))
            std::memcpy(&record.emplace(), bytes.data(), bytes.size());
        done(record);
    });
}

void read_call(MiClient &mi, int thread, const graphs::Plan &plan,
               const std::function<void(std::optional<LocatedCall>)> &done)
{
    const auto take_record = [=, &mi, &plan](std::uint64_t address, std::optional<CallRecord> record) {
        if (!record || record->kernel >= plan.kernels.size() ||
            record->window_count > 2 * plan.queues.size() + 2)
            return done(std::nullopt);
        const auto found = std::make_shared<LocatedCall>(LocatedCall{
            address, record->kernel, {plan.kernels[record->kernel].name, record->first, record->firings}});
        read_memory(mi, thread, reinterpret_cast<std::uintptr_t>(record->windows),
                    record->window_count * sizeof(CallWindow), [=, &mi, &plan](const std::string &listed) {
                        read_windows(mi, thread, plan, listed, found);
                        mi.after_replies([done, found] { done(std::move(*found)); });
                    });
    };
    mi.send(fmt::format("-data-evaluate-expression --thread {} {}", thread, mi_string(current_call())),
            [=, &mi](const MiValue &reply) {
                const auto address = parse_number<std::uint64_t>(reply["value"].text).value_or(0);
                read_record(mi, thread, address, std::bind_front(take_record, address));
            });
}

void set_followed(MiClient &mi, int thread, std::uint64_t address, bool is_followed)
{
    mi.send(fmt::format("-data-write-memory-bytes --thread {} {} {}", thread,
                        address + offsetof(CallRecord, is_followed), is_followed ? "01" : "00"));
}

std::string is_in_kernel(std::size_t kernel)
{
    return fmt::format("{0} != 0 && *(unsigned long long *)({0} + {1}) == {2}", current_call(),
                       offsetof(CallRecord, kernel), kernel);
}

struct VariableReader::Gathered {
    Done done;
    std::vector<Variable> parts;
    int due = 0;
};

void VariableReader::read_frame(int thread, int level, const Done &done)
{
    for (const std::string &root : std::exchange(roots_, {}))
        mi_.send("-var-delete " + root);
    const std::string place = fmt::format("--thread {} --frame {}", thread, level);
    mi_.send("-stack-list-variables " + place + " --no-values", [=, this](const MiValue &reply) {
        const auto variables = std::make_shared<std::vector<Variable>>();
        std::set<std::string> names; // An inner block's variable hides an outer one of its name.
        for (const MiValue &listed : reply["variables"].items) {
            const std::string &name = listed["name"].text;
            if (name.starts_with("__") || !names.insert(name).second)
                continue;
            mi_.send(fmt::format("-var-create {} - * {}", place, mi_string(name)),
                     [=, this](const MiValue &created) {
                         if (!created.is_error())
                             roots_.push_back(created["name"].text);
                         variables->push_back(variable_from(created, name));
                     });
        }
        mi_.after_replies([done, variables] { done(*variables); });
    });
}

void VariableReader::read_parts(const std::string &id, const Done &done)
{
    gather_parts(id, std::make_shared<Gathered>(Gathered{done}));
}

void VariableReader::gather_parts(const std::string &id, const std::shared_ptr<Gathered> &gathered)
{
    ++gathered->due;
    mi_.send(fmt::format("-var-list-children --all-values {} 0 {}", mi_string(id), most_parts),
             [this, gathered](const MiValue &reply) {
                 for (const MiValue &child : reply["children"].items) {
                     // gdb puts the members of a C++ class under parts named public, protected and private.
                     const std::string &name = child["exp"].text;
                     if (child["type"].text.empty() && child["numchild"].number() > 0)
                         gather_parts(child["name"].text, gathered);
                     else if (!name.starts_with("danbi_"))
                         gathered->parts.push_back(variable_from(child, name));
                 }
                 if (reply["has_more"].number() > 0)
                     gathered->parts.push_back({.name = "…", .value = "and more"});
                 if (--gathered->due == 0)
                     gathered->done(gathered->parts);
             });
}

} // namespace danbi::debug_client
