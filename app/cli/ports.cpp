#include "app/cli/ports.h"

#include "app/cli/python_host.h"
#include "graphs/analysis/override.h"
#include "graphs/model/lookup.h"
#include "graphs/model/names.h"

#include <fmt/format.h>

namespace danbi::cli {
namespace {

using streams::Property;

const graphs::Value &stated_value(const graphs::GraphInput &input, Property property)
{
    return property == Property::channels ? input.channels : input.sample_rate;
}

// A path in a graph starts from the graph's folder, and one in a flag from the working directory.
void add_ties_of_flag(Ties &all, const std::vector<std::string> &values,
                      const std::vector<graphs::PlanPort> &ports, bool is_input, bool keeps_relative_paths)
{
    const std::vector<std::string_view> names = graphs::names_in(ports);
    try {
        all.merge(ties::read_ties(values, std::vector<std::string>(names.begin(), names.end()), is_input));
    } catch (const std::invalid_argument &fault) {
        throw Refusal(fault.what());
    }
    for (const graphs::PlanPort &port : ports)
        for (auto &[key, value] : all[port.name].params)
            if (key.ends_with("path") && !keeps_relative_paths && !value.empty() && value != "-")
                value = std::filesystem::absolute(value);
}

Ties ties_to_files(const graphs::Plan &plan, const PortFlags &flags, const std::string &file)
{
    Ties all;
    add_ties_of_flag(all, flags.inputs, plan.inputs, true, flags.is_for_export);
    add_ties_of_flag(all, flags.outputs, plan.outputs, false, flags.is_for_export);
    std::string missing;
    for (const auto &[flag, ports] : {std::pair{"--input", &plan.inputs}, {"--output", &plan.outputs}}) {
        int standard_streams = 0;
        for (const graphs::PlanPort &port : *ports) {
            const ties::Tie &tie = all[port.name];
            if (tie.use.empty())
                missing += fmt::format(" {} {}=FILE", flag, port.name);
            else if (tie.params.at("path") == "-" && ++standard_streams > 1)
                throw Refusal(fmt::format("{}: only one port can have the standard stream '-'", flag));
        }
    }
    if (!missing.empty())
        throw Refusal(fmt::format("{} has ports of its own, and each needs a file, or - for a pipe; add{}{}",
                                  file, missing, flags.is_for_export ? ", or export it with --library" : ""));
    return all;
}

class PortTier {
public:
    PortTier(const graphs::Graph &graph, const graphs::CheckResult &checked, graphs::CheckContext &context)
        : tied_{graph}, checked_(checked), context_(context)
    {
        tied_.graph.inputs.clear();
        tied_.graph.outputs.clear();
    }

    void add(const graphs::GraphInput &input, const ties::Tie &tie)
    {
        graphs::Kernel &kernel = add_kernel(input, checked_.plan->inputs, tie, true);
        for (const Property property : {Property::sample_rate, Property::channels})
            add_stated(kernel, input, property);
        for (const graphs::PortRef &end : input.to)
            add_queue({kernel.name, "out"}, end);
    }

    void add(const graphs::GraphOutput &output, const ties::Tie &tie)
    {
        add_queue(output.from, {add_kernel(output, checked_.plan->outputs, tie, false).name, "in"});
    }

    TiedGraph take() { return std::move(tied_); }

private:
    const graphs::PackKernel &library_kernel(const std::string &use)
    {
        const auto [pack_name, name] = graphs::PortRef::parse(use);
        const auto pack = context_.packs.find(pack_name, context_.folder());
        const graphs::PackKernel *kernel = pack ? graphs::find_name(pack->kernels, name) : nullptr;
        if (!kernel)
            throw Refusal(fmt::format("the graph's own ports need {}, which {}", use,
                                      pack ? "is not in " + pack->manifest().string() : "is not installed"));
        return *kernel;
    }

    graphs::Kernel &add_kernel(const graphs::Node &port, const std::vector<graphs::PlanPort> &planned,
                               const ties::Tie &tie, bool is_input)
    {
        const std::string subject = fmt::format("the {} '{}'", is_input ? "input" : "output", port.name);
        const graphs::PackKernel &library = library_kernel(tie.use);
        graphs::Kernel kernel;
        kernel.name = graphs::unique_name(tied_.graph.kernels, port.name);
        kernel.position = port.position;
        kernel.use = tie.use;
        kernel.type = graphs::find_name(planned, port.name)->type;
        if (!library.types.empty() && std::ranges::count(library.types, kernel.type) == 0)
            throw Refusal(fmt::format("{} carries {}, but {} takes only {}; use a file of raw items", subject,
                                      kernel.type, tie.use,
                                      graphs::listed({library.types.begin(), library.types.end()})));
        for (const auto &[key, text] : tie.params) {
            const graphs::PackParam *declared = graphs::find_name(library.params, key);
            if (!declared)
                throw Refusal(fmt::format("{} is tied to {}, which has no parameter '{}'; it has {}", subject,
                                          tie.use, key, graphs::listed(graphs::names_in(library.params))));
            std::string fault;
            const bool looks_like_reference = declared->type == "string" && text.starts_with('$');
            add_param(kernel, key,
                      graphs::parse_override(looks_like_reference ? '$' + text : text, declared->value_type(),
                                             fault));
            if (!fault.empty())
                throw Refusal(fmt::format("{} of {} {}", key, subject, fault));
        }
        tied_.entries.push_back(ties::entry_of(is_input, port.name, kernel.name, tie.use));
        return tied_.graph.kernels.emplace_back(std::move(kernel));
    }

    void add_stated(graphs::Kernel &kernel, const graphs::GraphInput &input, Property property)
    {
        const std::string key(streams::key_of(property));
        const double stated = stated_fact(input, checked_, property);
        if (const graphs::Param *given = graphs::find_name(kernel.params, key)) {
            if (stated != 0 && given->value.real() != stated)
                throw Refusal(fmt::format("the input '{}' states {} = {}, so it cannot be given {}",
                                          input.name, key, stated, given->value.real()));
        } else if (!stated_value(input, property).is_none() &&
                   graphs::find_name(library_kernel(kernel.use).params, key)) {
            add_param(kernel, key, stated_value(input, property));
        } else if (stated != 0 && (property != Property::channels || stated != 1)) {
            throw Refusal(fmt::format("the input '{}' states {} = {}, which {} cannot give", input.name, key,
                                      stated, kernel.use));
        }
    }

    static void add_param(graphs::Kernel &kernel, const std::string &name, graphs::Value value)
    {
        graphs::Param &param = kernel.params.emplace_back();
        param.name = name;
        param.value = std::move(value);
    }

    void add_queue(const graphs::PortRef &from, const graphs::PortRef &to)
    {
        graphs::Queue &queue = tied_.graph.queues.emplace_back();
        queue.from = from;
        queue.to = to;
    }

    TiedGraph tied_;
    const graphs::CheckResult &checked_;
    graphs::CheckContext &context_;
};

} // namespace

std::optional<TiedGraph> tie_ports(const graphs::Graph &graph, const graphs::CheckResult &checked,
                                   graphs::CheckContext &context, const PortFlags &flags)
{
    if (flags.python_fd >= 0 && !(flags.inputs.empty() && flags.outputs.empty()))
        throw Refusal("Python takes all of a graph's own ports, so `input` and `output` do not apply");
    const Ties all = flags.python_fd >= 0 ? ties_to_python(graph, checked, flags.python_fd)
                                          : ties_to_files(*checked.plan, flags, context.path);
    if (all.empty())
        return std::nullopt;
    PortTier tier(graph, checked, context);
    for (const graphs::GraphInput &input : graph.inputs)
        tier.add(input, all.at(input.name));
    for (const graphs::GraphOutput &output : graph.outputs)
        tier.add(output, all.at(output.name));
    return tier.take();
}

double stated_fact(const graphs::GraphInput &input, const graphs::CheckResult &checked, Property property)
{
    const graphs::Value &value = stated_value(input, property);
    const auto stream = checked.streams.find(input.id);
    return value.is_string() && stream != checked.streams.end() ? stream->second[property].value
                                                                : value.real();
}

} // namespace danbi::cli
