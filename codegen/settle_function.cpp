// The steps and their order are those of graphs/analysis/settling.cpp.
#include "codegen/settle_function.h"

#include "codegen/library_code.h"
#include "graphs/analysis/settling_steps.h"

namespace danbi::codegen {

KernelWriter::KernelWriter(const graphs::PlanKernel &kernel, const graphs::PlanFunction &function,
                           ExpressionWriter &expressions, Lines &out)
    : kernel_(kernel), function_(function), expressions_(expressions), out_(out)
{}

void KernelWriter::declare_spec(const std::string &prefix)
{
    out_.add("    danbi_kernel_spec spec = {{.name = {}, .function = &{}_function}};", c_string(kernel_.name),
             prefix);
    const bool is_limited = kernel_.firings && !reads_streams(*kernel_.firings);
    for (const auto &[flag, is_set] : {std::pair{"parallel", kernel_.parallel},
                                       {"unordered", !kernel_.ordered},
                                       {"blocking", kernel_.blocking},
                                       {"clock", kernel_.clock},
                                       {"limited", is_limited}})
        if (is_set)
            out_.add("    spec.{} = true;", flag);
    if (is_limited)
        assign_count("spec.firings", *kernel_.firings, 0, "firings of " + kernel_.name);
    if (kernel_.stack != 0)
        out_.add("    spec.stack = {};", kernel_.stack);
    if (kernel_.rank)
        out_.add("    spec.placed = true;\n    spec.rank = {};", *kernel_.rank);
}

void KernelWriter::assign_count(std::string_view target, const graphs::Expression &expression, int least,
                                std::string_view what)
{
    out_.append(announcement(expression, what));
    out_.add("    {} = {};", target, expressions_.count(expression, least));
}

void KernelWriter::assign_param(std::size_t index)
{
    const std::string &name = function_.params[index].name;
    const graphs::Expression &value = kernel_.params[index];
    if (!value.operands.empty() || reads_streams(value))
        out_.append(announcement(value, fmt::format("parameter {} of {}", name, kernel_.name)));
    out_.add("    k->params.{} = {};", name, expressions_.value(value));
}

void KernelWriter::assign_rates(bool that_read_streams)
{
    const auto assign = [&](const graphs::PlanField &port, std::string_view rate,
                            const std::optional<graphs::Expression> &value) {
        if (value && reads_streams(*value) == that_read_streams)
            assign_count(fmt::format("k->rates.{}.{}", port.name, rate), *value, 1,
                         fmt::format("{} of {}.{}", rate, kernel_.name, port.name));
    };
    for (std::size_t i = 0; i < function_.inputs.size(); ++i) {
        assign(function_.inputs[i], "pop", kernel_.inputs[i].pop);
        assign(function_.inputs[i], "peek", kernel_.inputs[i].peek);
    }
    for (std::size_t i = 0; i < function_.outputs.size(); ++i)
        assign(function_.outputs[i], "push", kernel_.outputs[i].push);
}

void KernelWriter::settle()
{
    expressions_.settle(&kernel_);
    claim(kernel_.outer_claims);
    agree(false);
    claim(kernel_.claims);
    // A kernel in the paper's style has no parameters in its struct.
    if (function_.form != graphs::Form::paper) {
        for (const std::size_t index : settled_params_of(kernel_)) {
            assign_param(index);
            out_.append(limit_checks(function_, kernel_.name, function_.params[index].name));
        }
    }
    for (const auto &[param, frequency] : kernel_.frequencies) {
        const std::string &name = function_.params[param].name;
        out_.append(announcement(frequency, fmt::format("parameter {} of {}", name, kernel_.name)));
        out_.add("    danbi_limit_frequency(graph, \"{}\", k->params.{}, {});", name, name,
                 expressions_.value(frequency));
    }
    for (std::size_t i = 0; i < kernel_.inputs.size(); ++i)
        limit_and_pad(i);
    assign_rates(true);
    if (kernel_.firings && reads_streams(*kernel_.firings)) {
        out_.append(announcement(*kernel_.firings, "firings of " + kernel_.name));
        out_.add("    danbi_limit_firings(graph, {});", expressions_.count(*kernel_.firings, 0));
    }
    agree(true);
    for (std::size_t i = 0; i < kernel_.outputs.size(); ++i)
        describe(i);
    expressions_.settle(nullptr);
}

// Gives a constant, or the name of a variable that it has just defined.
std::string KernelWriter::port_count(const std::optional<graphs::Expression> &expression, int least,
                                     std::string_view key, const std::string &port)
{
    if (!expression || expression->kind == graphs::Expression::Kind::constant)
        return expression ? expressions_.value(*expression) : "0";
    std::string variable = fmt::format("{}_of_{}", key, port);
    assign_count("const size_t " + variable, *expression, least,
                 fmt::format("{} of {}.{}", key, kernel_.name, port));
    return variable;
}

void KernelWriter::claim(const std::vector<graphs::PlanClaim> &claims)
{
    for (const graphs::PlanClaim &each : claims) {
        const std::string &port = function_.inputs[each.input].name;
        std::string values;
        for (const graphs::PlanFact &fact : each.facts)
            values += fmt::format("\n        .{} = {},", streams::key_of(fact.property),
                                  expressions_.value(fact.value));
        out_.add("    danbi_computing(graph, {});",
                 c_string(fmt::format("a value typed for {}.{}", kernel_.name, port)));
        out_.add("    danbi_claim(graph, {}, \"{}\", {}, (danbi_typed){{{}\n    }});", each.input, port,
                 c_string(each.source), values);
    }
}

void KernelWriter::agree(bool weighs_pops)
{
    for (const graphs::Agreement &agreement : agreements_of(kernel_)) {
        if (agreement.weighs_pops != weighs_pops)
            continue;
        out_.add("    danbi_agree(graph, (const danbi_combined[]){{");
        for (const std::size_t input : agreement.inputs) {
            const std::string &port = function_.inputs[input].name;
            out_.add("        {{{}, \"{}\", {}}},", input, port,
                     weighs_pops ? "k->rates." + port + ".pop" : "1");
        }
        out_.add("    }}, {}, {});", agreement.inputs.size(), kernel_.mismatch_warns);
    }
}

void KernelWriter::limit_and_pad(std::size_t input)
{
    const graphs::PlanRates &port = kernel_.inputs[input];
    const std::string &name = function_.inputs[input].name;
    if (port.max_channels) {
        const std::string most = port_count(port.max_channels, 1, "max_channels", name);
        out_.add("    danbi_limit_channels(graph, {}, \"{}\", {}, {});", input, name, most,
                 kernel_.mismatch_warns);
    }
    if (port.pad_before || port.pad_after) {
        const std::string before = port_count(port.pad_before, 0, "pad_before", name);
        const std::string after = port_count(port.pad_after, 0, "pad_after", name);
        out_.add("    danbi_pad(graph, {}, {}, {});", input, before, after);
    }
}

void KernelWriter::describe(std::size_t output)
{
    const graphs::PlanRates &port = kernel_.outputs[output];
    const std::string &name = function_.outputs[output].name;
    const auto derive = [&](std::string_view call, std::size_t input) {
        out_.add("    {}(graph, {}, {}, {});", call, output, input,
                 keeps_pace(kernel_.inputs[input], port)
                     ? "1, 1"
                     : fmt::format("k->rates.{}.pop, k->rates.{}.push", function_.inputs[input].name, name));
    };
    if (port.like)
        derive("danbi_take_after", *port.like);
    for (std::size_t input = 0; !port.like && input < carriers_of(kernel_, function_); ++input)
        derive("danbi_carry", input);

    for (const auto &[property, value] : port.facts) {
        out_.append(
            announcement(value, fmt::format("{} of {}.{}", streams::key_of(property), kernel_.name, name)));
        if (property == streams::Property::channels && function_.form == graphs::Form::block)
            out_.add("    danbi_reframe(graph, {}, {});", output, expressions_.count(value, 0));
        else
            out_.add("    danbi_set_fact(graph, {}, {}, {});", output, c_property(property),
                     expressions_.value(value));
    }
    if (port.like && port.deals)
        derive("danbi_deal", *port.like);
    if (port.like && port.gathers) {
        const std::string gathers = port_count(port.gathers, 0, "gathers", name);
        out_.add("    if ({})", gathers);
        out_.append("    ");
        derive("danbi_gather", *port.like);
    }
}

} // namespace danbi::codegen
