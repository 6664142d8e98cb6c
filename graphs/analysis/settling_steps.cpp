#include "graphs/analysis/settling_steps.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace danbi::graphs {

namespace {

bool names_settled(const Expression &expression)
{
    return expression.kind == Expression::Kind::settled ||
           std::ranges::any_of(expression.operands, names_settled);
}

} // namespace

std::vector<Agreement> agreements_of(const PlanKernel &kernel)
{
    const std::vector<PlanRates> &inputs = kernel.inputs;
    if (inputs.size() < 2)
        return {};
    std::vector<std::size_t> parent(inputs.size());
    std::iota(parent.begin(), parent.end(), 0);
    const auto root_of = [&](std::size_t input) {
        while (parent[input] != input)
            input = parent[input] = parent[parent[input]];
        return input;
    };
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        const std::size_t own = root_of(i), other = root_of(inputs[i].like.value_or(i));
        parent[std::max(own, other)] = std::min(own, other);
    }

    std::map<std::size_t, Agreement> by_root;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        Agreement &agreement = by_root[root_of(i)];
        agreement.inputs.push_back(i);
        agreement.weighs_pops |= inputs[i].pop != inputs[agreement.inputs.front()].pop;
    }
    std::vector<Agreement> agreements;
    for (auto &[root, agreement] : by_root)
        if (agreement.inputs.size() > 1)
            agreements.push_back(std::move(agreement));
    return agreements;
}

std::vector<std::size_t> settled_params_of(const PlanKernel &kernel)
{
    std::vector<std::size_t> order;
    for (const bool names_others : {false, true})
        for (std::size_t i = 0; i < kernel.params.size(); ++i)
            if (reads_streams(kernel.params[i]) && names_settled(kernel.params[i]) == names_others)
                order.push_back(i);
    return order;
}

std::size_t carriers_of(const PlanKernel &kernel, const PlanFunction &function)
{
    const std::size_t inputs = function.form == Form::block ? kernel.inputs.size() : 0;
    return kernel.is_in_cycle ? inputs : std::min<std::size_t>(inputs, 1);
}

bool keeps_pace(const PlanRates &input, const PlanRates &output)
{
    return input.pop == output.push;
}

} // namespace danbi::graphs
