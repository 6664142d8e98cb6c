// Implements <danbi/tunables.h>.
#include "host/wiring.h"

#include "engine/change_file.h"

#include <danbi/tunables.h>

using namespace danbi::runtime;

namespace {

// Gives whether the run has set the name. If not, `text` is its value, and must be within its bounds.
bool is_set_in_run(danbi_graph &graph, const char *name, const auto &text)
{
    try {
        if (graph.parameters.is_changed(name))
            return true;
        std::string value = text();
        graph.parameters.check_bounds(name, value);
        graph.derived_values[name] = std::move(value);
    } catch (const Error &error) {
        if (!graph.fault)
            graph.fault = error;
    }
    return false;
}

template <typename Number>
bool is_number_set_in_run(danbi_graph *graph, const char *name, const char *type, Number value)
{
    return is_set_in_run(*graph, name, [&] {
        return live_text(type, std::string(reinterpret_cast<const char *>(&value), sizeof value));
    });
}

} // namespace

extern "C" {

int64_t danbi_alias_i64(danbi_graph *graph, const char *name, int64_t value)
{
    return is_number_set_in_run(graph, name, "i64", value) ? danbi_param_i64(graph, name) : value;
}

double danbi_alias_f64(danbi_graph *graph, const char *name, double value)
{
    return is_number_set_in_run(graph, name, "f64", value) ? danbi_param_f64(graph, name) : value;
}

bool danbi_alias_bool(danbi_graph *graph, const char *name, bool value)
{
    return is_number_set_in_run(graph, name, "bool", value) ? danbi_param_bool(graph, name) : value;
}

const char *danbi_alias(danbi_graph *graph, const char *name, const char *source)
{
    return is_set_in_run(*graph, name, [&] { return graph->parameters.text(source); }) ? name : source;
}

void danbi_tune_with(danbi_graph *graph, danbi_settle_function *tune, const char *const *names)
{
    const std::size_t kernel = graph->description.kernels.size() - 1;
    for (; *names; ++names)
        graph->tuned_kernels[*names].push_back(kernel);
    if (!tune)
        return;
    graph->tune_functions[kernel] = tune;
    tune(graph, graph->description.kernels.back().fields.data());
}

} // extern "C"
