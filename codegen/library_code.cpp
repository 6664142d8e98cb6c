#include "codegen/library_code.h"

#include "codegen/c_text.h"
#include "codegen/header.h"
#include "codegen/user_expression.h"
#include "graphs/model/bounds.h"
#include "graphs/model/item_layout.h"
#include "graphs/model/lookup.h"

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
    const bool is_record = builds_record(constant.value.string());
    const char *open = is_record ? " " : "(", *close = is_record ? "" : ")";
    if (constant.position.line < 2) {
        out.add("#define {} {}{}{}", macro, open, text, close);
        return;
    }
    const std::size_t column = constant.position.column + constant.name.size() + std::size(" = \"") - 2;
    out.add("#line {} {}", constant.position.line - 1, c_string(constant.file.string()));
    out.add("#define {} \\\n{:>{}}{}{}", macro, open, column, text, close);
}

// Tells a generic kernel the fields of a record. Long arrays stay whole, so that the header stays short.
void add_fields(Lines &out, const std::string &macro, const std::string &type, graphs::Records records)
{
    if (!graphs::find_name(records, type))
        return;
    constexpr std::size_t most = 1024;
    const std::vector<graphs::Column> columns =
        graphs::columns_of(type, records, most + 1, {.longest_split_array = 64});
    std::string calls;
    for (const graphs::Column &column : std::span(columns).first(std::min(columns.size(), most)))
        calls += fmt::format(" \\\n    X({}, {}, {}, {})", c_string(column.name), column.type->name,
                             column.offset, column.count);
    out.add("#define {}(X){}{}", macro, calls, columns.size() > most ? R"( X("...", u8, 0, 0))" : "");
}

// The fields that the first output's record shares with the first input's.
std::vector<std::string> shared_fields(const graphs::Plan &plan, const graphs::PlanFunction &function)
{
    if (function.inputs.empty() || function.outputs.empty())
        return {};
    const graphs::Record *from = graphs::find_name(plan.records, function.inputs.front().type);
    const graphs::Record *to = graphs::find_name(plan.records, function.outputs.front().type);
    std::vector<std::string> names;
    for (std::size_t i = 0; from && to && i < to->fields.size(); ++i)
        if (graphs::find_name(from->fields, to->fields[i].name))
            names.push_back(to->fields[i].name);
    return names;
}

ExpressionFields fields_for_expression(const graphs::Plan &plan, const graphs::PlanFunction &function)
{
    ExpressionFields fields{.shared = shared_fields(plan, function)};
    const std::set<std::string> seen = with_contained(plan, item_types(function));
    for (const graphs::Record &record : plan.records)
        for (const graphs::Field &field : record.fields) {
            const graphs::NumberType *type =
                seen.contains(record.name) ? graphs::find_field_type(field.type, plan.records) : nullptr;
            if (type == &graphs::text_type || type == &graphs::time_type)
                (type == &graphs::text_type ? fields.texts : fields.times).push_back(field.name);
        }
    return fields;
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

std::string library_macros(const graphs::Plan &plan, const graphs::PlanFunction &function)
{
    Lines out;
    if (graphs::find_number_type(function.item_type))
        out.add("#define {}_is_{} 1", function.name, function.item_type);
    add_fields(out, function.name + "_fields", function.item_type, plan.records);
    for (const PlanConstant &constant : function.constants)
        if (constant.type == "type")
            add_fields(out, fmt::format("{}_{}_fields", function.name, constant.name),
                       constant.value.string(), plan.records);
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
        const ExpressionFields fields = fields_for_expression(plan, function);
        if (!builds_record(text))
            add_expression(out, macro, defined_expression(text, fields), constant);
        // The parameter is as short as `x`, so that columns stay right, and unlike `x` it is no field's name.
        add_expression(out, macro + (builds_record(text) ? "_sets(DANBI_SET, _)" : "_of(_)"),
                       defined_expression(text, fields, "_"), constant);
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
