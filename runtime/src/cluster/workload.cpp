#include "cluster/workload.h"

#include "base/components.h"
#include "base/error.h"
#include "base/stats.h"

#include <algorithm>
#include <charconv>
#include <unordered_map>

namespace danbi::runtime {

namespace {

template <typename Struct, typename Value>
std::string json_key(Value Struct::*wanted)
{
    std::string key;
    Struct::for_each_field([&](const char *name, auto member, auto...) {
        if constexpr (std::is_same_v<decltype(member), Value Struct::*>)
            if (member == wanted)
                key = concat("\"", name, "\"");
    });
    return key;
}

// Maps the text under `name_key` to the number under `key`, for each JSON object that has both. The runtime
// has no JSON library, since every export would need it too, and this scan is all the reading that it does.
std::unordered_map<std::string_view, double> numbers_in(std::string_view json, std::string_view name_key,
                                                        std::string_view key)
{
    std::unordered_map<std::string_view, double> numbers;
    const auto value_in = [](std::string_view object, std::string_view wanted) {
        const std::size_t found = object.find(wanted);
        const std::size_t value = object.find_first_not_of(": \t\r\n\"", found + wanted.size());
        return found == object.npos || value == object.npos ? std::string_view() : object.substr(value);
    };
    for (std::size_t start = json.find('{'); start != json.npos;) {
        const std::size_t end = json.find_first_of("{}", start + 1);
        const std::string_view object = json.substr(start, end - start);
        const std::string_view name = value_in(object, name_key), text = value_in(object, key);
        double number = 0;
        if (!name.empty() && std::from_chars(text.begin(), text.end(), number).ec == std::errc() &&
            number >= 0 && number < 1e30)
            numbers[name.substr(0, name.find('"'))] = number;
        start = json.find('{', end);
    }
    return numbers;
}

} // namespace

Workload estimate_workload(const Netlist &netlist)
{
    const Description &description = netlist.description;
    Workload workload{std::vector<double>(description.kernels.size()),
                      std::vector<double>(netlist.queues.size())};
    Edges edges(description.kernels.size());
    std::vector<std::vector<std::size_t>> entering(edges.size());
    for (std::size_t queue = 0; queue < netlist.queues.size(); ++queue) {
        if (const GraphShape::Edge &link = netlist.queues[queue]; !description.queues[queue].feedback) {
            edges[link.writer].push_back(link.reader);
            entering[link.reader].push_back(queue);
        }
    }

    // Sources, which mostly read or count, are cheap, and so is a byte that is only peeked at.
    constexpr double nanos_per_byte = 2, source_nanos_per_byte = 0.5, nanos_per_peeked_byte = 0.05;
    for (const std::size_t index : upstream_first(strong_components(edges))) {
        const KernelDescription &kernel = description.kernels[index];
        const bool has_rates = kernel.spec.function->form == DANBI_BLOCK;
        double firings = 0, popped = 0, peeked = 0, pushed = 0;
        for (const std::size_t queue : entering[index]) {
            const auto [pop, peek] = input_rate(kernel, netlist.queues[queue].input);
            const std::size_t size = netlist.queues[queue].item_size;
            const double supplied =
                workload.bytes[queue] / static_cast<double>(std::max<std::size_t>(pop, 1) * size);
            firings = std::max(firings, supplied);
            popped = std::max(popped, workload.bytes[queue]);
            peeked += supplied * static_cast<double>((peek - pop) * size);
        }
        for (const std::size_t queue : netlist.kernels[index].outputs) {
            const auto push = static_cast<double>(output_rate(kernel, netlist.queues[queue].output) *
                                                  netlist.queues[queue].item_size);
            workload.bytes[queue] =
                entering[index].empty() ? 1 : std::min(has_rates ? firings * push : popped, 1e30);
            pushed = std::max(pushed, workload.bytes[queue]);
        }
        const bool is_at_edge = entering[index].empty() || netlist.kernels[index].outputs.empty();
        workload.nanos[index] =
            std::max(popped, pushed) * (is_at_edge ? source_nanos_per_byte : nanos_per_byte) +
            peeked * nanos_per_peeked_byte;
    }
    return workload;
}

Workload measured_workload(const Netlist &netlist, std::string_view statistics, const std::string &file)
{
    constexpr std::size_t most_bytes = std::size_t{64} << 20;
    if (statistics.size() > most_bytes)
        throw Error(exit_invalid, "the profile ", file, " is larger than the limit of ",
                    byte_size(most_bytes));
    const Description &description = netlist.description;
    Workload workload{.is_measured = true};
    const auto number_of = [&](const auto &numbers, std::string_view name, const char *noun) {
        const auto found = numbers.find(name);
        if (found == numbers.end())
            throw Error(exit_invalid, "the profile ", file, " has no figures for ", noun, " '", name,
                        "'; make it with --stats from a run of this graph");
        return found->second;
    };
    const auto seconds =
        numbers_in(statistics, json_key(&KernelStats::name), json_key(&KernelStats::work_seconds));
    const auto items = numbers_in(statistics, json_key(&QueueStats::to), json_key(&QueueStats::pushed));
    for (const KernelDescription &kernel : description.kernels)
        workload.nanos.push_back(number_of(seconds, kernel.spec.name, "the kernel") * second);
    for (std::size_t i = 0; i < description.queues.size(); ++i)
        workload.bytes.push_back(number_of(items, description.queues[i].to, "the queue to") *
                                 static_cast<double>(netlist.queues[i].item_size));
    return workload;
}

} // namespace danbi::runtime
