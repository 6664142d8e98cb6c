#include "codegen/c_expression.h"

#include "codegen/c_items.h"
#include "codegen/c_text.h"
#include "graphs/model/lookup.h"
#include "graphs/model/types.h"

namespace danbi::codegen {
namespace {

using graphs::Expression;
using Kind = Expression::Kind;

std::string_view checked_operation(Kind kind)
{
    switch (kind) {
    case Kind::add:
        return "danbi_add";
    case Kind::multiply:
        return "danbi_multiply";
    case Kind::divide:
        return "danbi_divide";
    case Kind::remainder:
        return "danbi_remainder";
    default:
        return "danbi_subtract";
    }
}

} // namespace

std::string c_property(streams::Property property)
{
    std::string name = "DANBI_";
    for (const char each : streams::key_of(property))
        name += each == '_' ? each : static_cast<char>(each - 'a' + 'A');
    return name;
}

std::string announcement(const Expression &expression, std::string_view what)
{
    return expression.kind == Kind::constant
               ? ""
               : fmt::format("    danbi_computing(graph, {});\n", c_string(what));
}

ExpressionWriter::ExpressionWriter(const graphs::Plan &plan, std::string count_function)
    : plan_(plan), count_function_(std::move(count_function))
{
    for (const graphs::PlanBuffer &buffer : plan.buffers)
        buffer_indices_.emplace(buffer.name, &buffer - plan.buffers.data());
    for (const graphs::PlanParam &param : plan.params)
        param_types_.emplace(param.name, param.type);
    for (const graphs::Tunable &tunable : plan.tunables)
        tunables_.emplace(tunable.name, &tunable);
}

void ExpressionWriter::name_reader(const graphs::PlanBuffer &buffer, std::string name)
{
    readers_.emplace(buffer.name, std::move(name));
}

std::string ExpressionWriter::buffer_items(const graphs::PlanBuffer &buffer, const std::string &count) const
{
    const std::string rest =
        fmt::format("{}, sizeof({}), {}", c_string(buffer.file.string()), c_item_type(buffer.type), count);
    return buffer.reader ? fmt::format("danbi_read_buffer(graph, &{}, {})", readers_.at(buffer.name), rest)
                         : fmt::format("danbi_map_buffer(graph, {})", rest);
}

bool ExpressionWriter::is_live(const std::string &name) const
{
    const auto found = tunables_.find(name);
    return found != tunables_.end() && found->second->is_live();
}

// Gives those that the program must know of: either of numbers and bools, or of strings and arrays.
std::vector<const graphs::Tunable *> ExpressionWriter::aliases_of(const Expression &expression,
                                                                  bool of_numbers) const
{
    std::vector<const graphs::Tunable *> aliases;
    for (const std::string &name : expression.aliases)
        if (const graphs::Tunable *alias = tunables_.at(name);
            (alias->is_live() || alias->has_bounds()) &&
            of_numbers == (alias->type != "string" && !alias->type.ends_with("[]")))
            aliases.push_back(alias);
    return aliases;
}

std::string ExpressionWriter::source_name(const Expression &expression) const
{
    std::string name = c_string(expression.name);
    for (const graphs::Tunable *alias : aliases_of(expression, false))
        name = fmt::format("danbi_alias(graph, {}, {})", c_string(alias->name), name);
    return name;
}

std::string ExpressionWriter::value(const Expression &expression)
{
    std::string code = field_for(expression);
    if (!code.empty() && expression.kind == Kind::param)
        return code;
    if (code.empty())
        code = plain_value(expression);
    for (const graphs::Tunable *alias : aliases_of(expression, true))
        code = fmt::format("danbi_alias_{}(graph, {}, {})", alias->type, c_string(alias->name), code);
    return code;
}

std::string ExpressionWriter::plain_value(const Expression &expression)
{
    const std::vector<Expression> &operands = expression.operands;
    const bool is_real = expression.type == "f64";
    switch (expression.kind) {
    case Kind::constant:
        if (expression.value.is_string())
            return c_string(expression.value.string());
        return is_real ? c_double(expression.value.real()) : c_integer(expression.value.integer());
    case Kind::param:
        return fmt::format("danbi_param_{}(graph, {})", expression.type, source_name(expression));
    case Kind::count:
        return array_length(expression);
    case Kind::buffer_count:
        return buffer_length(buffer_index(expression.name));
    case Kind::settled:
        return "k->params." + expression.name;
    case Kind::fact:
    case Kind::knows:
        return fact(expression);
    case Kind::call:
        return call(expression);
    case Kind::both:
    case Kind::either:
        return fmt::format("({} {} {})", condition(operands[0]), expression.kind == Kind::both ? "&&" : "||",
                           condition(operands[1]));
    case Kind::compare:
        if (operands[0].type == "string")
            return fmt::format("(__builtin_strcmp({}, {}) {} 0)", value(operands[0]), value(operands[1]),
                               expression.name);
        return fmt::format("({} {} {})", value(operands[0]), expression.name, value(operands[1]));
    case Kind::choose:
        return fmt::format("({} ? {} : {})", condition(operands[0]), value(operands[1]), value(operands[2]));
    case Kind::to_real:
        return "(double)" + value(operands[0]);
    default:
        break;
    }
    if (is_real)
        return real_arithmetic(expression);
    const std::string left = expression.kind == Kind::negate ? "0" : value(operands.front());
    return fmt::format("{}(graph, {}, {})", checked_operation(expression.kind), left, value(operands.back()));
}

std::string ExpressionWriter::count(const Expression &expression, int least)
{
    if (expression.kind == Kind::constant)
        return value(expression);
    return fmt::format("danbi_count(graph, {}, {})", value(expression), least);
}

std::string ExpressionWriter::helpers() const
{
    std::string text;
    const auto add = [&](const std::string &signature, const std::string &call) {
        text += fmt::format(
            "static int64_t {}\n{{\n    size_t count = 0;\n    {};\n    return (int64_t)count;\n}}\n",
            signature, call);
    };
    for (const std::size_t index : counted_files_)
        add(fmt::format("{}_in_file_{}(danbi_graph *graph)", count_function_, index + 1),
            buffer_items(plan_.buffers[index], "&count"));
    if (counts_)
        add(count_function_ + "(danbi_graph *graph, const char *name, const char *type)",
            "danbi_param_array(graph, name, type, &count)");
    return text;
}

std::string ExpressionWriter::real_arithmetic(const Expression &expression)
{
    const std::string left = value(expression.operands.front());
    if (expression.kind == Kind::negate)
        return fmt::format("-({})", left);
    const std::string right = value(expression.operands.back());
    if (expression.kind == Kind::divide)
        return fmt::format("danbi_divide_f64(graph, {}, {})", left, right);
    const char sign = expression.kind == Kind::add ? '+' : expression.kind == Kind::subtract ? '-' : '*';
    return fmt::format("danbi_finite(graph, {} {} {})", left, sign, right);
}

std::string ExpressionWriter::condition(const Expression &expression)
{
    const Kind kind = expression.kind;
    const bool is_truth = expression.type == "bool" || kind == Kind::compare || kind == Kind::both ||
                          kind == Kind::either || kind == Kind::knows;
    return value(expression) + (is_truth ? "" : " != 0");
}

std::string ExpressionWriter::call(const Expression &expression)
{
    const std::string &name = expression.name;
    std::string first = value(expression.operands[0]);
    if (graphs::is_rounding(name))
        return expression.operands[0].type == "i64"
                   ? first
                   : fmt::format("danbi_rounding_function(graph, \"{}\", {})", name, first);
    return fmt::format("danbi_{}_function(graph, \"{}\", {}, {})",
                       expression.type == "f64" ? "real" : "integer", name, first,
                       expression.operands.size() > 1 ? value(expression.operands[1]) : "0");
}

// Gives the field of `k` that already holds a parameter or its length, if there is one.
std::string ExpressionWriter::field_for(const Expression &leaf) const
{
    if (!settling_ || (leaf.kind != Kind::param && leaf.kind != Kind::count))
        return {};
    const graphs::PlanFunction &function = plan_.functions[settling_->function];
    for (std::size_t i = 0; function.form != graphs::Form::paper && i < function.params.size(); ++i) {
        const Expression &held = settling_->params[i];
        const std::string &name = function.params[i].name;
        if (held.kind == Kind::param && held.name == leaf.name && !graphs::is_path_param(name) &&
            aliases_of(held, false) == aliases_of(leaf, false) &&
            (leaf.kind == Kind::count || aliases_of(held, true) == aliases_of(leaf, true)))
            return leaf.kind == Kind::count ? "(int64_t)k->params." + name + "_count" : "k->params." + name;
    }
    return {};
}

std::string ExpressionWriter::fact(const Expression &expression) const
{
    const std::vector<graphs::PlanField> &inputs = plan_.functions[settling_->function].inputs;
    const auto input = graphs::find_name(inputs, expression.name) - inputs.data();
    if (expression.kind == Kind::knows)
        return fmt::format("danbi_knows(graph, {}, {})", input, c_property(expression.property));
    return fmt::format("{}danbi_fact(graph, {}, \"{}\", {})", expression.type == "i64" ? "(int64_t)" : "",
                       input, expression.name, c_property(expression.property));
}

std::string ExpressionWriter::array_length(const Expression &count)
{
    counts_ = true;
    return fmt::format("{}(graph, {}, {})", count_function_, source_name(count),
                       c_string(param_types_.at(count.name)));
}

std::string ExpressionWriter::buffer_length(std::size_t index)
{
    const graphs::PlanBuffer &buffer = plan_.buffers[index];
    if (buffer.file.empty())
        return std::to_string(buffer.values.items().size());
    counted_files_.insert(index);
    return fmt::format("{}_in_file_{}(graph)", count_function_, index + 1);
}

} // namespace danbi::codegen
