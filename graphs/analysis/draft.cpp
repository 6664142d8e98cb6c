// What the user's own kernels and library kernels have in common.
#include "graphs/analysis/draft.h"

#include "graphs/analysis/tunables.h"
#include "graphs/file/pack_types.h"
#include "graphs/model/characters.h"
#include "graphs/model/limits.h"
#include "graphs/model/types.h"

#include <fmt/core.h>

#include <charconv>

namespace danbi::graphs {

namespace {

// 0 if it is no size, or too large.
std::size_t stack_size(const Value &value)
{
    const std::string text =
        value.is_integer() ? std::to_string(value.integer()) : lower_case(trimmed(value.string()));
    std::size_t count = 0;
    const char *end = text.data() + text.size();
    std::string_view unit = trimmed({std::from_chars(text.data(), end, count).ptr, end});
    const std::size_t power = unit.empty() ? 0 : std::string_view("kmg").find(unit.front()) + 1;
    unit.remove_prefix(power ? 1 : 0);
    const bool is_size = unit.empty() || unit == "b" || (power && unit == "ib");
    return is_size && count <= limits::stack_bytes >> (10 * power) ? count << (10 * power) : 0;
}

} // namespace

void forbid_own_keys(const Scope &scope, const Kernel &kernel, std::string_view whose)
{
    forbid(scope, kernel, "function", &Kernel::function, whose);
    forbid(scope, kernel, "source", &Kernel::source, whose);
    forbid(scope, kernel, "style", &Kernel::style, whose);
    forbid(scope, kernel, "inputs", &Kernel::inputs, whose);
    forbid(scope, kernel, "outputs", &Kernel::outputs, whose);
}

void set_stack(Draft &draft, const Value &stack)
{
    if (stack.is_none())
        return;
    draft.planned.stack = stack_size(stack);
    if (!draft.planned.stack)
        draft.scope().error(draft.at("stack"),
                            fmt::format("the stack of '{}' must be a size such as \"16M\", of at most {}G",
                                        draft.kernel.name, limits::stack_bytes >> 30));
}

void set_firings(Draft &draft, const Value &firings, const Bindings &params)
{
    if (firings.is_none())
        return;
    if (draft.function.form != Form::block)
        return forbid(draft.scope(), draft.kernel, "firings", &Kernel::firings,
                      "no block kernel (its ports declare no rates)");
    const Subject subject{draft.at("firings"), "firings of '" + draft.kernel.name + "'", &draft};
    draft.planned.firings = bind_count(draft.scope(), params, firings, 0, subject).expression;
}

void add_buffer(Draft &draft, const BufferUse &use, std::string type)
{
    draft.planned.buffers.push_back(bind_buffer(draft.sheet, draft.kernel, use, type).value_or(0));
    draft.function.buffers.push_back({use.field, std::move(type)});
}

std::string Draft::specialised(const std::string &type) const
{
    const auto open = open_type(type);
    if (!open)
        return type;
    const PlanConstant *named = find_name(function.constants, open->name);
    const std::string base = open->name == "type" ? function.item_type : named ? named->value.string() : "";
    std::string given = open->given(base);
    if (given.empty() && !base.empty())
        scope().error(at("type"), fmt::format("{} needs the {} form of {}, and there is none", kernel.use,
                                              open->derivation, base));
    return given;
}

void Draft::declare(const Param &param, Bound &bound)
{
    if (param.live)
        function.live_params.push_back(param.name);
    declare_tunable(scope(), planned.name + '.' + param.name, param, bound,
                    !param.live ? "its kernel does not declare it live"
                    : bound.expression.kind == Expression::Kind::buffer ? "it takes its items from a buffer"
                                                                        : "");
}

void Draft::add_param(const std::string &name, Bound bound)
{
    if (is_path_param(name))
        bound = as_path(scope().run, std::move(bound), planned.name + '.' + name);
    function.params.push_back({name, bound.type()});
    planned.params.push_back(std::move(bound.expression));
}

} // namespace danbi::graphs
