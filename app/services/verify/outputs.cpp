#include "app/services/verify/outputs.h"

#include <fmt/core.h>

#include <algorithm>

namespace danbi::verify {
namespace {

std::string value_of(const std::string &name, const graphs::Plan &plan, std::span<const std::string> params)
{
    std::string value = std::ranges::find(plan.params, name, &graphs::PlanParam::name)->value.string();
    for (const std::string &assignment : params)
        if (assignment.starts_with(name + '='))
            value = assignment.substr(name.size() + 1);
    return value;
}

} // namespace

std::vector<std::string> divert_outputs(graphs::Plan &plan, std::span<const std::string> params,
                                        const std::filesystem::path &folder)
{
    std::vector<std::string> untouched;
    for (graphs::PlanKernel &kernel : plan.kernels) {
        const graphs::PlanFunction &function = plan.functions[kernel.function];
        const auto field = std::ranges::find(function.params, graphs::PlanField{"path", "string"});
        if (!function.outputs.empty() || field == function.params.end())
            continue;
        if (function.pack.empty()) {
            untouched.push_back(kernel.name);
            continue;
        }
        // A parameter of its own, since a reader may share the graph's. The name's ending may choose a
        // format.
        graphs::Expression &path = kernel.params[field - function.params.begin()];
        const std::filesystem::path value = value_of(path.name, plan, params);
        const bool is_file = !value.empty() && value != "-";
        const std::size_t number = plan.params.size();
        path.name = fmt::format("{}.diverted-path", kernel.name);
        plan.params.push_back(
            {.name = path.name,
             .type = "string",
             .value =
                 (is_file ? folder / fmt::format("output-{}-{}", number, value.filename().string()) : value)
                     .string()});
    }
    return untouched;
}

std::string note_on_undiverted(const std::string &kernel)
{
    return fmt::format("'{}' is your own kernel, so it used its path in every run.", kernel);
}

} // namespace danbi::verify
