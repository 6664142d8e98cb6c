// Parameters' values as text. They reach a program when it starts, so changing one compiles nothing.
#include "codegen/program.h"

#include "graphs/model/items.h"
#include "graphs/model/types.h"

#include <fmt/core.h>

namespace danbi::codegen {
namespace {

using graphs::Value;

std::string value_text(const Value &value)
{
    if (value.is_string())
        return value.string();
    if (value.is_bool())
        return value.boolean() ? "true" : "false";
    if (value.is_integer())
        return fmt::format("{}", value.integer());
    if (value.is_real())
        return fmt::format("{}", value.real());
    return value_text(value.items()[0]) + ',' + value_text(value.items()[1]); // a complex item
}

std::string param_text(const graphs::PlanParam &param)
{
    const std::string_view element = graphs::element_type(param.type);
    if (element.empty())
        return value_text(param.value);
    std::string text;
    for (const Value &item : param.value.items())
        text += (text.empty() ? "" : ",") +
                value_text(graphs::full_number(item, *graphs::find_number_type(element)));
    return text;
}

} // namespace

std::vector<std::string> default_values(const graphs::Plan &plan)
{
    std::vector<std::string> defaults;
    for (const graphs::PlanParam &param : plan.params)
        if (!param.value.is_none())
            defaults.push_back(param.name + '=' + param_text(param));
    return defaults;
}

} // namespace danbi::codegen
