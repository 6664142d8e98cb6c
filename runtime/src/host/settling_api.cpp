// Implements the calls of <danbi/program.h> by which wiring settles a kernel.
#include "host/wiring.h"

#include <cstdarg>
#include <utility>

using namespace danbi::runtime;

extern "C" {

void danbi_settle_with(danbi_graph *graph, danbi_settle_function *settle)
{
    KernelDescription &kernel = graph->description.kernels.back();
    kernel.settle = [graph, settle, name = kernel.spec.name](void *fields, Settlement &settlement) {
        graph->settlement = &settlement;
        graph->settling_kernel = name;
        graph->computing.clear();
        settle(graph, fields);
        graph->settlement = nullptr;
        if (const std::optional<Error> fault = std::exchange(graph->fault, std::nullopt))
            settlement.fault = fault->what();
    };
}

void danbi_await_description(danbi_graph *graph, size_t output)
{
    graph->description.kernels.back().described_outputs.push_back(output);
}

danbi_signal *danbi_input_signal(danbi_graph *graph, size_t input)
{
    return &graph->settlement->inputs[input].signal;
}

danbi_signal *danbi_output_signal(danbi_graph *graph, size_t output)
{
    return &graph->settlement->outputs[output];
}

void danbi_pad(danbi_graph *graph, size_t input, size_t before, size_t after)
{
    graph->settlement->inputs[input].pad_before = before;
    graph->settlement->inputs[input].pad_after = after;
}

void danbi_limit_firings(danbi_graph *graph, uint64_t firings)
{
    graph->settlement->firings = firings;
}

void danbi_refuse(danbi_graph *graph, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!graph->fault)
        graph->fault = Error(exit_invalid, "'", graph->settling_kernel, "' ", formatted(format, arguments));
    va_end(arguments);
}

void danbi_caution(danbi_graph *graph, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    graph->settlement->warnings.push_back(
        concat("'", graph->settling_kernel, "' ", formatted(format, arguments)));
    va_end(arguments);
}

} // extern "C"
