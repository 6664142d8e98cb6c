#include "cluster/workload.h"

#include "base/components.h"
#include "base/error.h"

#include <algorithm>
#include <charconv>
#include <numeric>
#include <span>
#include <unordered_map>

namespace danbi::runtime {

namespace {

std::size_t item_size_of(const Description &description, const Workload::Stream &stream)
{
    return description.kernels[stream.writer].spec.function->outputs[stream.output].item_size;
}

Workload idle_workload(const Description &description)
{
    std::unordered_map<std::string, std::pair<std::size_t, std::size_t>> inputs, outputs;
    for (std::size_t kernel = 0; kernel < description.kernels.size(); ++kernel) {
        const danbi_kernel_spec &spec = description.kernels[kernel].spec;
        for (std::size_t i = 0; i < spec.function->input_count; ++i)
            inputs[concat(spec.name, ".", spec.function->inputs[i].name)] = {kernel, i};
        for (std::size_t i = 0; i < spec.function->output_count; ++i)
            outputs[concat(spec.name, ".", spec.function->outputs[i].name)] = {kernel, i};
    }
    Workload workload{std::vector<double>(description.kernels.size())};
    for (const QueueDescription &queue : description.queues) {
        const auto from = outputs.find(queue.from), to = inputs.find(queue.to);
        if (from == outputs.end() || to == inputs.end())
            throw Error(exit_invalid, "the wiring names a queue from ", queue.from, " to ", queue.to,
                        ", which are no such ports");
        workload.streams.push_back(
            {from->second.first, from->second.second, to->second.first, to->second.second});
    }
    return workload;
}

// The number under `key` in each object that has a text under `name_key`. The runtime has no JSON reader, and
// needs no more of one.
std::unordered_map<std::string_view, double> numbers_in(std::string_view json, std::string_view name_key,
                                                        std::string_view key)
{
    std::unordered_map<std::string_view, double> numbers;
    const auto value_in = [](std::string_view object, std::string_view wanted) {
        const std::size_t found = object.find(concat("\"", wanted, "\""));
        const std::size_t value = object.find_first_not_of(": \t\r\n\"", found + wanted.size() + 2);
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

Workload estimate_workload(const Description &description)
{
    Workload workload = idle_workload(description);
    const std::size_t count = description.kernels.size();
    Edges edges(count);
    std::vector<std::vector<Workload::Stream *>> entering(count), leaving(count);
    for (std::size_t i = 0; i < workload.streams.size(); ++i) {
        Workload::Stream &stream = workload.streams[i];
        leaving[stream.writer].push_back(&stream);
        if (description.queues[i].feedback)
            continue;
        edges[stream.writer].push_back(stream.reader);
        entering[stream.reader].push_back(&stream);
    }
    const std::vector<std::size_t> components = strong_components(edges);
    std::vector<std::size_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, std::greater(), [&](std::size_t kernel) { return components[kernel]; });

    // Sources, which mostly read or count, are cheap, and so is a byte that is only peeked at.
    constexpr double nanos_per_byte = 2, source_nanos_per_byte = 0.5, nanos_per_peeked_byte = 0.05;
    for (const std::size_t index : order) {
        const KernelDescription &kernel = description.kernels[index];
        const bool has_rates = kernel.spec.function->form == DANBI_BLOCK;
        double firings = 0, popped = 0, peeked = 0, pushed = 0;
        for (const Workload::Stream *stream : entering[index]) {
            const auto [pop, peek] = input_rate(kernel, stream->input);
            const double supplied = stream->bytes / static_cast<double>(std::max<std::size_t>(pop, 1) *
                                                                        item_size_of(description, *stream));
            firings = std::max(firings, supplied);
            popped = std::max(popped, stream->bytes);
            peeked += supplied * static_cast<double>((peek - pop) * item_size_of(description, *stream));
        }
        for (Workload::Stream *stream : leaving[index]) {
            const auto push =
                static_cast<double>(output_rate(kernel, stream->output) * item_size_of(description, *stream));
            stream->bytes = entering[index].empty() ? 1 : std::min(has_rates ? firings * push : popped, 1e30);
            pushed = std::max(pushed, stream->bytes);
        }
        const bool is_at_edge = entering[index].empty() || leaving[index].empty();
        workload.nanos[index] =
            std::max(popped, pushed) * (is_at_edge ? source_nanos_per_byte : nanos_per_byte) +
            peeked * nanos_per_peeked_byte;
    }
    return workload;
}

Workload measured_workload(const Description &description, std::string_view statistics,
                           const std::string &file)
{
    Workload workload = idle_workload(description);
    workload.is_measured = true;
    const auto number_of = [&](const auto &numbers, std::string_view name, const char *noun) {
        const auto found = numbers.find(name);
        if (found == numbers.end())
            throw Error(exit_invalid, "the profile ", file, " has no figures for ", noun, " '", name,
                        "'; make it with --stats from a run of this graph");
        return found->second;
    };
    const auto seconds = numbers_in(statistics, "name", "work_seconds");
    const auto items = numbers_in(statistics, "to", "pushed");
    for (std::size_t i = 0; i < description.kernels.size(); ++i)
        workload.nanos[i] = number_of(seconds, description.kernels[i].spec.name, "the kernel") * second;
    for (std::size_t i = 0; i < description.queues.size(); ++i)
        workload.streams[i].bytes = number_of(items, description.queues[i].to, "the queue to") *
                                    static_cast<double>(item_size_of(description, workload.streams[i]));
    return workload;
}

} // namespace danbi::runtime
