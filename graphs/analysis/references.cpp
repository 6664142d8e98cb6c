// Puts each name's own expression in its place, so that what is left speaks only of the plan's parameters.
#include "graphs/analysis/references.h"

#include "graphs/analysis/draft.h"
#include "graphs/model/limits.h"
#include "graphs/model/names.h"
#include "graphs/model/types.h"

#include <fmt/core.h>

#include <numbers>
#include <span>

namespace danbi::graphs {

namespace {

using Kind = Expression::Kind;

// An empty message: the parameter is itself invalid, and has been reported.
struct Unresolved {
    std::string message;
};

std::size_t terms_in(const Expression &expression)
{
    std::size_t terms = expression.kind == Kind::to_real ? 0 : 1; // nobody has written a conversion
    for (const Expression &operand : expression.operands)
        terms += terms_in(operand);
    return terms;
}

bool is_number_type(const std::string &type)
{
    return type == "i64" || type == "f64";
}

// Refuses an operand that its operator cannot take. `written` is that operand as it was parsed.
void check_operand(const Expression &node, std::size_t index, const Expression &written)
{
    const std::string &type = node.operands[index].type;
    const bool is_equality = node.kind == Kind::compare && (node.name == "==" || node.name == "!=");
    const bool is_condition = is_equality || node.kind == Kind::both || node.kind == Kind::either ||
                              (node.kind == Kind::choose && index == 0);
    if (is_number_type(type) || (type == "bool" && is_condition) ||
        (type == "string" && is_equality && node.operands[1 - index].type == type))
        return;
    throw Unresolved{
        fmt::format("arithmetic needs numbers, but '{}' is {}{}",
                    written.kind == Kind::param ? written.name : written.value.string(), type,
                    type == "string" ? ", which only compares with a string, by == and !=" : "")};
}

// Gives an operator its type, and makes the numbers that it combines all of one.
void unify(Expression &node)
{
    const bool is_logic = node.kind == Kind::both || node.kind == Kind::either;
    const auto combined = std::span(node.operands).subspan(is_logic ? 2 : node.kind == Kind::choose ? 1 : 0);
    const bool is_call = node.kind == Kind::call;
    const bool is_real = std::ranges::count(combined, "f64", &Expression::type) > 0 ||
                         (is_call && !keeps_integers(node.name) && !is_rounding(node.name));
    if (is_real && (node.kind == Kind::remainder || (is_call && node.name == "gcd")))
        throw Unresolved{is_call ? "gcd() needs integers" : "'%' needs integers"};
    if (is_real)
        for (Expression &operand : combined)
            operand = as_real(std::move(operand));
    node.type = is_real && node.kind != Kind::compare && !(is_call && is_rounding(node.name)) ? "f64" : "i64";
}

class Resolver {
public:
    Resolver(const Scope &scope, const Bindings &bindings, const Draft *draft)
        : scope_(scope), bindings_(bindings), draft_(draft)
    {}

    Bound resolve(const Expression &parsed)
    {
        if (parsed.kind == Kind::param)
            return look_up(parsed.name);
        Bound bound{substituted(parsed, false)};
        if (bound.type() == "string")
            throw Unresolved{"quoted text can only be compared, by == and !="};
        if (reads_streams(bound.expression)) // It is computed when its kernel is settled.
            return bound;
        std::string fault;
        bound.value = evaluate(substituted(parsed, true), [](const std::string &) { return Value(); }, fault);
        if (!fault.empty())
            throw Unresolved{fault};
        return bound;
    }

private:
    Bound look_up(const std::string &name) const
    {
        if (const auto found = bindings_.find(name); found != bindings_.end()) {
            if (found->second.type().empty())
                throw Unresolved{};
            return found->second;
        }
        constexpr std::string_view suffix = "_count";
        const auto array = name.ends_with(suffix)
                               ? bindings_.find(name.substr(0, name.size() - suffix.size()))
                               : bindings_.end();
        if (array != bindings_.end() && array->second.type().empty())
            throw Unresolved{};
        if (array != bindings_.end() && !element_type(array->second.type()).empty()) {
            const Value &items = array->second.value;
            const Kind kind =
                array->second.expression.kind == Kind::buffer ? Kind::buffer_count : Kind::count;
            return {{.kind = kind,
                     .name = array->second.expression.name,
                     .type = "i64",
                     .aliases = array->second.expression.aliases},
                    items.is_array() ? Value(items.items().size()) : Value()};
        }
        if (name == "pi")
            return {{.value = std::numbers::pi, .type = "f64"}, std::numbers::pi};
        const std::string meant = scope_.suggest(name, [&] {
            std::vector<std::string_view> names;
            for (const auto &[known, bound] : bindings_)
                names.push_back(known);
            std::ranges::sort(names);
            return names;
        });
        throw Unresolved{fmt::format("there is no parameter '{}' in [params]{}", name, did_you_mean(meant))};
    }

    Expression fact(Expression node) const
    {
        if (!draft_)
            throw Unresolved{
                fmt::format("{}.{} can stand only in a kernel of C, whose input that is; in a subgraph, "
                            "use it at the kernels inside",
                            node.name, streams::key_of(node.property))};
        std::string fault;
        node.name = draft_->input_named(node.name, fault);
        if (!fault.empty())
            throw Unresolved{fault};
        node.type = node.kind == Kind::fact && streams::is_frequency(node.property) ? "f64" : "i64";
        const PackPort *port = draft_->library ? find_name(draft_->library->inputs, node.name) : nullptr;
        if (port && draft_->is_unused(*port))
            return {.value = node.type == "f64" ? Value(0.0) : Value(0), .type = node.type};
        return node;
    }

    Expression leaf(const Expression &parsed, bool as_values) const
    {
        if (parsed.kind == Kind::constant)
            return {.value = parsed.value, .type = literal_type(parsed.value)};
        if (parsed.kind != Kind::param)
            return fact(parsed);
        Bound bound = look_up(parsed.name);
        return as_values ? Expression{.value = bound.value, .type = bound.type()}
                         : std::move(bound.expression);
    }

    // With `as_values`, each name gives way to its present value, and not to its expression.
    Expression substituted(const Expression &parsed, bool as_values)
    {
        Expression result = parsed.operands.empty() ? leaf(parsed, as_values)
                                                    : Expression{.kind = parsed.kind, .name = parsed.name};
        terms_ += as_values ? 0 : terms_in(result);
        if (terms_ > limits::expression_terms)
            throw Unresolved{fmt::format("with what its parameters stand for, it has more than {} terms",
                                         limits::expression_terms)};
        if (parsed.operands.empty())
            return result;

        for (const Expression &operand : parsed.operands)
            result.operands.push_back(substituted(operand, as_values));
        for (std::size_t i = 0; i < parsed.operands.size(); ++i)
            check_operand(result, i, parsed.operands[i]);
        unify(result);
        return result;
    }

    const Scope &scope_;
    const Bindings &bindings_;
    const Draft *draft_;
    std::size_t terms_ = 0;
};

std::optional<Expression> conjunction(std::optional<Expression> a, std::optional<Expression> b)
{
    if (!a || !b || a == b)
        return a ? a : b;
    return Expression{.kind = Kind::both, .operands = {std::move(*a), std::move(*b)}, .type = "i64"};
}

// The condition under which computing `node` meets no unknown fact. None if it never does. `sure` is an
// enclosing known() that has held.
std::optional<Expression> all_known(const Expression &node, bool needs_channels,
                                    const Expression *sure = nullptr)
{
    if (node.kind == Kind::fact) {
        Expression knows{.kind = Kind::knows, .name = node.name, .type = "i64", .property = node.property};
        if ((node.property == streams::Property::channels && !needs_channels) || (sure && *sure == knows))
            return {};
        return knows;
    }
    const auto of = [&](std::size_t index) { return all_known(node.operands[index], needs_channels, sure); };
    if (node.kind != Kind::choose && node.kind != Kind::both && node.kind != Kind::either) {
        std::optional<Expression> condition;
        for (std::size_t i = 0; i < node.operands.size(); ++i)
            condition = conjunction(std::move(condition), of(i));
        return condition;
    }
    const Expression &test = node.operands[0], always{.value = 1, .type = "i64"};
    std::optional<Expression> if_true, if_false;
    if (node.kind != Kind::either)
        if_true = all_known(node.operands[1], needs_channels, test.kind == Kind::knows ? &test : sure);
    if (node.kind != Kind::both)
        if_false = of(node.operands.size() - 1);
    if (if_true != if_false)
        if_true = choice(test, if_true.value_or(always), if_false.value_or(always));
    return conjunction(of(0), std::move(if_true));
}

} // namespace

Expression choice(Expression condition, Expression if_true, Expression if_false)
{
    Expression result{.kind = Kind::choose, .type = if_true.type};
    for (Expression *operand : {&condition, &if_true, &if_false})
        result.operands.push_back(std::move(*operand));
    return result;
}

Expression unless_unknown(const Scope &scope, Expression expression, const Value &fallback,
                          bool needs_channels)
{
    std::optional<Expression> condition = all_known(expression, needs_channels);
    if (!condition)
        return expression;
    scope.count_pins(terms_in(*condition) / limits::manifest_terms_in_a_pin);
    Expression otherwise{.value = expression.type == "f64" ? Value(fallback.real()) : fallback,
                         .type = expression.type};
    return choice(std::move(*condition), std::move(expression), std::move(otherwise));
}

Bound bind_reference(const Scope &scope, const Bindings &bindings, std::string_view text,
                     const Subject &subject)
{
    std::string fault;
    try {
        // A manifest's arithmetic is met once for each use of its kernel, which has no say in its length.
        const bool is_manifests = subject.draft && &bindings != &subject.draft->sheet.params;
        std::optional<Expression> own;
        std::optional<Expression> &parsed = is_manifests ? scope.run.parsed[std::string(text)] : own;
        if (!parsed)
            parsed = parse_expression(text, fault);
        if (parsed) {
            Bound bound = Resolver(scope, bindings, subject.draft).resolve(*parsed);
            scope.count_pins((terms_in(bound.expression) - 1) /
                             (is_manifests ? limits::manifest_terms_in_a_pin : 1));
            return bound;
        }
    } catch (const Unresolved &unresolved) {
        fault = unresolved.message;
    }
    if (!fault.empty())
        scope.error(subject.site, fmt::format("{}: {}", subject.name, fault));
    return {};
}

Expression as_real(Expression expression)
{
    if (expression.type != "i64")
        return expression;
    if (expression.kind == Kind::constant && expression.value.is_integer() && expression.aliases.empty())
        return {.value = expression.value.real(), .type = "f64"};
    Expression converted{.kind = Kind::to_real, .type = "f64"};
    converted.operands.push_back(std::move(expression));
    return converted;
}

} // namespace danbi::graphs
