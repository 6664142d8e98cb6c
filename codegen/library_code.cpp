#include "codegen/library_code.h"

#include "codegen/c_text.h"
#include "codegen/user_expression.h"
#include "graphs/model/bounds.h"
#include "graphs/model/lookup.h"
#include "graphs/model/types.h"

#include <fmt/format.h>

#include <algorithm>

namespace danbi::codegen {
namespace {

using graphs::PlanConstant;
using graphs::Value;

// The compiler then reports a fault at the expression's own line and column of the graph.
void add_expression(Lines &out, const std::string &macro, const std::string &text,
                    const PlanConstant &constant)
{
    if (constant.position.line < 2) {
        out.add("#define {} ({})", macro, text);
        return;
    }
    const std::size_t column = constant.position.column + constant.name.size() + std::size(" = \"") - 2;
    out.add("#line {} {}", constant.position.line - 1, c_string(constant.file.string()));
    out.add("#define {} \\\n{:>{}}{})", macro, '(', column, text);
}

} // namespace

std::string c_scalar(const Value &value)
{
    return value.is_bool()      ? std::to_string(static_cast<int>(value.boolean()))
           : value.is_integer() ? c_integer(value.integer())
           : value.is_real()    ? c_double(value.real())
                                : c_string(value.string());
}

bool has_expression(const graphs::PlanFunction &function)
{
    return std::ranges::count(function.constants, "expression", &PlanConstant::type) > 0;
}

std::string library_macros(const graphs::PlanFunction &function)
{
    Lines out;
    if (graphs::find_number_type(function.item_type))
        out.add("#define {}_is_{} 1", function.name, function.item_type);
    for (const graphs::PortGroup &group : function.groups) {
        std::string calls;
        for (std::size_t i = 0; i < group.size; ++i)
            calls += fmt::format(" X({}{})", group.name, i);
        out.add("#define {}_{}_each(X){}", function.name, group.name, calls);
    }
    for (const PlanConstant &constant : function.constants)
        if (constant.type != "type" && constant.type != "expression" && !constant.value.is_array())
            out.add("#define {}_{} {}", function.name, constant.name, c_scalar(constant.value));
    if (has_expression(function))
        out.add("#include <danbi/expression.h>");
    for (const PlanConstant &constant : function.constants) {
        if (constant.type != "expression")
            continue;
        const std::string macro = function.name + '_' + constant.name, &text = constant.value.string();
        add_expression(out, macro, defined_expression(text), constant);
        // The parameter is as short as `x`, so that columns stay right, and unlike `x` it is no field's name.
        add_expression(out, macro + "_of(_)", defined_expression(text, "_"), constant);
    }
    return out.text().empty() ? "" : "\n// What this use of the kernel fixes.\n" + out.text();
}

std::string limit_checks(const graphs::PlanFunction &function, const std::string &kernel,
                         const std::string &param)
{
    Lines out;
    for (const graphs::PlanLimit &limit : function.limits) {
        if (limit.param != param)
            continue;
        const std::string field = "k->params." + limit.param;
        const bool is_array =
            !graphs::element_type(graphs::find_name(function.params, limit.param)->type).empty();
        const auto require = [&](const std::string &condition, const std::string &what) {
            if (is_array)
                out.append(fmt::format("    for (size_t i = 0; i < {}_count; ++i)\n    ", field));
            out.add("    danbi_require(graph, {}, {});", condition, c_string("must be " + what));
        };
        const auto compare = [&](const Value &bound, const char *sign, const char *word) {
            if (bound.is_number())
                require(fmt::format("{}{} {} {}", field, is_array ? "[i]" : "", sign, c_scalar(bound)),
                        bound.is_integer() ? fmt::format("at {} {}", word, bound.integer())
                                           : fmt::format("at {} {}", word, bound.real()));
        };
        out.add("    danbi_computing(graph, {});",
                c_string(fmt::format("parameter {} of {}", limit.param, kernel)));
        compare(limit.min, ">=", "least");
        compare(limit.max, "<=", "most");
        std::vector<std::string> matches, shown;
        for (const Value &choice : limit.choices.items()) {
            matches.push_back(choice.is_string()
                                  ? fmt::format("!__builtin_strcmp({}, {})", field, c_scalar(choice))
                                  : fmt::format("{} == {}", field, c_scalar(choice)));
            shown.push_back(graphs::choice_text(choice));
        }
        if (!matches.empty())
            require(fmt::to_string(fmt::join(matches, " || ")),
                    fmt::format("one of {}", fmt::join(shown, ", ")));
    }
    return out.text();
}

} // namespace danbi::codegen
