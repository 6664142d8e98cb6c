// Implements <danbi/program.h>. No exception may cross the C code that calls them.
#include "host/wiring.h"

#include "host/block_form.h"

#include <danbi/library.h>
#include <danbi/loop.h>
#include <danbi/signatures.h>

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

using namespace danbi::runtime;

namespace {

template <typename Result, typename Action>
Result guarded(danbi_graph *graph, Result harmless, Action action)
{
    try {
        return action();
    } catch (const Error &error) {
        if (!graph->fault)
            graph->fault = error;
        return harmless;
    }
}

template <typename Number>
Number checked(danbi_graph *graph, Number value, bool faulty, std::string_view fault)
{
    if (faulty && !graph->fault)
        graph->fault =
            Error(exit_invalid, graph->computing.empty() ? "a value" : graph->computing, " ", fault);
    return faulty ? 1 : value;
}

std::size_t input_item_size(const Description &description, std::string_view port)
{
    const std::size_t dot = port.rfind('.');
    for (const KernelDescription &kernel : description.kernels)
        if (port.substr(0, dot) == kernel.spec.name)
            for (const danbi_port_info &input :
                 std::span(kernel.spec.function->inputs, kernel.spec.function->input_count))
                if (port.substr(dot + 1) == input.name)
                    return input.item_size;
    return 0; // Assembling the graph will report that there is no such port.
}

std::string locate_data(const danbi_graph &graph, const std::string &path)
{
    std::string first_choice = graph.parameters.from_base(path);
    if (first_choice == path && !path.starts_with('/') && access(path.c_str(), F_OK) != 0)
        for (const char *way : {"/", "/../"})
            if (std::string beside = program_folder() + way + path; access(beside.c_str(), F_OK) == 0)
                return beside;
    return first_choice;
}

void add_edge(danbi_graph &graph, const danbi_port_info &info, bool is_input)
{
    auto &[port, function] = graph.edges.emplace_back(info, danbi_function{.form = DANBI_DYNAMIC});
    (is_input ? function.outputs : function.inputs) = &port;
    (is_input ? function.output_count : function.input_count) = 1;
    graph.description.kernels.push_back(
        {.spec = {.name = "(host)", .function = &function}, .is_host_port = true});
}

} // namespace

void danbi_graph::wire(const danbi_program &program)
{
    program.wire(this);
    if (fault)
        throw Error(*fault);
    for (KernelDescription &kernel : description.kernels)
        take_block_form(kernel);
    // Readers come first, so that a clash is described by what the file holds.
    std::ranges::stable_sort(file_uses, {}, &FileUse::kind);
    for (const FileUse &use : std::exchange(file_uses, {}))
        description.files.add(use);
}

extern "C" {

void *danbi_add_kernel(danbi_graph *graph, const danbi_kernel_spec *spec)
{
    KernelDescription &kernel = graph->description.kernels.emplace_back();
    kernel.spec = *spec;
    return kernel.fields.at_least(spec->function->kernel_size);
}

void danbi_add_queue(danbi_graph *graph, const danbi_queue_spec *spec)
{
    const auto *initial = static_cast<const char *>(spec->initial);
    const std::size_t bytes =
        initial ? spec->initial_count * input_item_size(graph->description, spec->to) : 0;
    graph->description.queues.push_back(
        {spec->from, spec->to, spec->capacity, spec->feedback, {initial, initial + bytes}});
}

void danbi_set_latency(danbi_graph *graph, double seconds)
{
    graph->computing = "the latency";
    graph->description.latency =
        checked(graph, seconds, !std::isfinite(seconds) || seconds <= 0, "must be above 0 seconds");
}

void danbi_add_input(danbi_graph *graph, const char *name, size_t item_size)
{
    add_edge(*graph, {name, item_size}, true);
}

void danbi_add_output(danbi_graph *graph, const char *name, size_t item_size)
{
    add_edge(*graph, {name, item_size}, false);
}

void danbi_add_ticket(danbi_graph *graph, const char *issuer, const char *const *servers)
{
    TicketDescription &ticket = graph->description.tickets.emplace_back();
    ticket.issuer = issuer;
    for (; *servers; ++servers)
        ticket.servers.emplace_back(*servers);
}

void danbi_add_loop(danbi_graph *graph, const danbi_loop *loop, const char *const *kernels)
{
    graph->description.loops.push_back({loop, {kernels, kernels + loop->member_count}});
}

const void *danbi_map_buffer(danbi_graph *graph, const char *path, size_t item_size, size_t *count)
{
    *count = 0;
    return guarded<const void *>(graph, "", [&] {
        const std::string found = locate_data(*graph, path);
        graph->file_uses.push_back({FileUse::Kind::input, found, "a buffer", true});
        const MappedFile &file = graph->files.try_emplace(found, found).first->second;
        if (const char *format = danbi_known_format(file.data(), file.size()); *format && item_size > 1)
            throw Error(exit_invalid, "the buffer file ", found, " holds no raw items: it is ", format,
                        "; a buffer reads .npy and sound by the file's extension, and any bytes as u8");
        if (file.size() % item_size != 0)
            throw Error(exit_invalid, "the buffer file ", found, " has ", counted(file.size(), "byte"),
                        ", which is no whole number of ", item_size, "-byte items");
        *count = file.size() / item_size;
        return file.data();
    });
}

const void *danbi_read_buffer(danbi_graph *graph, const danbi_program *reader, const char *path,
                              size_t item_size, size_t *count)
{
    // Mapping the file makes it one that the run reads, and finds out whether it is a regular one.
    danbi_map_buffer(graph, path, 1, count);
    *count = 0;
    if (graph->fault)
        return "";
    return guarded<const void *>(graph, "", [&] {
        if (!graph->read_buffers.contains(reader)) {
            BufferItems items = read_buffer_file(*reader, locate_data(*graph, path), item_size);
            graph->warnings += items.warnings;
            graph->read_buffers.emplace(reader, std::move(items));
        }
        const BufferItems &items = graph->read_buffers.at(reader);
        *count = items.count;
        return items.bytes.data();
    });
}

void danbi_add_rob(danbi_graph *graph, const char *kernel, const void *items, size_t item_size, size_t count)
{
    auto &kernels = graph->description.kernels;
    const auto is_named = [&](const KernelDescription &each) {
        return std::string_view(each.spec.name) == kernel;
    };
    if (const auto found = std::find_if(kernels.rbegin(), kernels.rend(), is_named); found != kernels.rend())
        found->buffers.push_back({items, item_size, count});
}

int64_t danbi_param_i64(danbi_graph *graph, const char *name)
{
    return guarded<int64_t>(graph, 1, [&] { return graph->parameters.integer(name); });
}

double danbi_param_f64(danbi_graph *graph, const char *name)
{
    return guarded(graph, 1.0, [&] { return graph->parameters.real(name); });
}

bool danbi_param_bool(danbi_graph *graph, const char *name)
{
    return guarded(graph, false, [&] { return graph->parameters.flag(name); });
}

const char *danbi_param_string(danbi_graph *graph, const char *name)
{
    return guarded(graph, "", [&] { return graph->parameters.text(name); });
}

const char *danbi_param_path(danbi_graph *graph, const char *name)
{
    const char *path = guarded(graph, "", [&] { return graph->parameters.path(name); });
    if (!graph->description.kernels.empty()) {
        KernelDescription &kernel = graph->description.kernels.back();
        kernel.takes_path = true;
        kernel.uses_files = kernel.uses_files || *path != '\0';
    }
    return path;
}

void danbi_use_file(danbi_graph *graph, const char *path, int use)
{
    if (std::string &first = graph->description.kernels.back().input_path;
        first.empty() && !(use & DANBI_WRITES))
        first = path;
    graph->file_uses.push_back({use & DANBI_WRITES ? FileUse::Kind::output : FileUse::Kind::input, path,
                                concat("'", graph->description.kernels.back().spec.name, "'"),
                                (use & DANBI_STREAMS) != 0});
}

const void *danbi_param_array(danbi_graph *graph, const char *name, const char *type, size_t *count)
{
    *count = 0;
    return guarded<const void *>(graph, "", [&] { return graph->parameters.array(name, type, *count); });
}

void danbi_computing(danbi_graph *graph, const char *what)
{
    graph->computing = what;
}

int64_t danbi_add(danbi_graph *graph, int64_t a, int64_t b)
{
    const bool overflows = __builtin_add_overflow(a, b, &a);
    return checked(graph, a, overflows, "overflows");
}

int64_t danbi_subtract(danbi_graph *graph, int64_t a, int64_t b)
{
    const bool overflows = __builtin_sub_overflow(a, b, &a);
    return checked(graph, a, overflows, "overflows");
}

int64_t danbi_multiply(danbi_graph *graph, int64_t a, int64_t b)
{
    const bool overflows = __builtin_mul_overflow(a, b, &a);
    return checked(graph, a, overflows, "overflows");
}

int64_t danbi_divide(danbi_graph *graph, int64_t a, int64_t b)
{
    return b == -1 ? danbi_subtract(graph, 0, a) : a / checked(graph, b, b == 0, "divides by zero");
}

int64_t danbi_remainder(danbi_graph *graph, int64_t a, int64_t b)
{
    return danbi_subtract(graph, a, danbi_multiply(graph, danbi_divide(graph, a, b), b));
}

double danbi_divide_f64(danbi_graph *graph, double a, double b)
{
    return danbi_finite(graph, a / checked(graph, b, b == 0, "divides by zero"));
}

double danbi_finite(danbi_graph *graph, double value)
{
    return checked(graph, value, !std::isfinite(value), "overflows");
}

size_t danbi_count(danbi_graph *graph, int64_t value, int64_t least)
{
    return static_cast<size_t>(
        checked(graph, value, value < least, concat("is ", value, ", but must be at least ", least)));
}

void danbi_require(danbi_graph *graph, bool holds, const char *fault)
{
    checked(graph, 0, !holds, fault);
}

} // extern "C"
