#include "app/studio/document/knobs.h"

#include "app/studio/document/palette.h"
#include "graphs/model/lookup.h"
#include "graphs/model/names.h"
#include "graphs/model/reference.h"

#include <cmath>

namespace danbi::studio {
namespace {

using graphs::Value;

// Text that starts with $ would be read as a reference.
Value as_written(const Value &value)
{
    return value.string().starts_with('$') ? Value('$' + value.string()) : value;
}

// Gives the rate that the kernel counts its frequencies by, or 0 if that is unknown.
double sample_rate_of(const Document &document, const graphs::Kernel &kernel)
{
    for (const char *name : {"nominal_rate", "sample_rate"})
        if (const graphs::Param *given = graphs::find_name(kernel.params, name);
            given && given->value.real() > 0)
            return given->value.real();
    for (const graphs::PortRef graphs::Queue::*end : {&graphs::Queue::to, &graphs::Queue::from})
        for (const graphs::Queue &queue : document.graph().queues)
            if (const auto stream = document.checked().streams.find(queue.id);
                (queue.*end).kernel == kernel.name && stream != document.checked().streams.end())
                if (const streams::Fact rate = stream->second[streams::Property::sample_rate];
                    rate.is_known())
                    return rate.value;
    return 0;
}

} // namespace

void set_kernel_value(graphs::Kernel &kernel, const std::string &name, Value value)
{
    graphs::Param *parameter = graphs::find_name(kernel.params, name);
    if (!parameter)
        parameter = &kernel.params.emplace_back();
    parameter->name = name;
    parameter->value = std::move(value);
}

void turn_knob(Document &document, const std::string &name, const Value &value, const QString &gesture)
{
    const graphs::Tunable *tunable = graphs::find_name(document.checked().tunables(), name);
    if (!tunable)
        return;
    const graphs::PortRef parts = graphs::PortRef::parse(name);
    const auto change = [&](graphs::Graph &graph) {
        if (graphs::Param *parameter = graphs::find_name(graph.params, name)) {
            parameter->value = as_written(value);
        } else if (graphs::Kernel *kernel = graphs::find_name(graph.kernels, parts.kernel)) {
            const graphs::Param *given = graphs::find_name(kernel->params, parts.port);
            if (!given || !graphs::reference_in(given->value))
                set_kernel_value(*kernel, parts.port, as_written(value));
        }
    };
    document.edit(Document::tr("Change %1").arg(qt(name)), change, gesture);
}

graphs::Bounds useful_bounds(const Document &document, const graphs::Kernel &kernel,
                             const graphs::Tunable &tunable)
{
    graphs::Bounds bounds = static_cast<const graphs::Bounds &>(tunable);
    const auto library = find_library_kernel(document, kernel.use);
    const graphs::PackParam *declared =
        library ? graphs::find_name(library->params, graphs::PortRef::parse(tunable.name).port) : nullptr;
    const double highest = sample_rate_of(document, kernel) / 2, value = tunable.value.real();
    const bool is_frequency = declared && (!declared->frequency.empty() || declared->name == "frequency");
    if (!is_frequency || highest == 0 || std::abs(value) > highest)
        return bounds;
    const auto is_complex = [](const graphs::ResolvedPort &port) { return port.type.starts_with("cf"); };
    if (bounds.min.is_none() && std::ranges::any_of(document.interface(kernel.id)->outputs, is_complex))
        bounds.min = -highest;
    else if (value > 0) // The ear hears ratios, so the slider should be logarithmic.
        bounds.min = std::max(bounds.min.real(),
                              std::pow(10, std::floor(std::log10(std::min(value, highest / 1000)))));
    if (bounds.max.is_none() || bounds.max.real() > highest)
        bounds.max = highest;
    return bounds;
}

ElementId make_graph_parameter(Document &document, ElementId kernel, const std::string &name,
                               const graphs::Bounds &bounds)
{
    const graphs::Kernel *owner = graphs::find_id(document.graph().kernels, kernel);
    const graphs::Tunable *tunable =
        owner ? graphs::find_name(document.checked().tunables(), owner->name + '.' + name) : nullptr;
    if (!tunable || tunable->value.is_none())
        return 0;
    graphs::Param made;
    static_cast<graphs::Bounds &>(made) = bounds;
    made.name = graphs::unique_name(document.graph().params, graphs::find_name(document.graph().params, name)
                                                                 ? owner->name + '_' + name
                                                                 : name);
    made.type = tunable->type;
    made.value = as_written(tunable->value);
    const bool is_made = document.edit(Document::tr("Make a slider"), [&](graphs::Graph &graph) {
        graph.params.push_back(made);
        set_kernel_value(*graphs::find_id(graph.kernels, kernel), name, '$' + made.name);
    });
    return is_made ? made.id : 0;
}

} // namespace danbi::studio
