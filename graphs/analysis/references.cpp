// Puts each name's own expression in its place, so that what is left speaks only of the plan's parameters.
#include "graphs/analysis/references.h"

#include "graphs/model/limits.h"
#include "graphs/model/names.h"
#include "graphs/model/types.h"

#include <fmt/core.h>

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

class Resolver {
public:
    Resolver(const Scope &scope, const Bindings &bindings) : scope_(scope), bindings_(bindings) {}

    Bound resolve(const Expression &parsed)
    {
        if (parsed.kind == Kind::param)
            return look_up(parsed.name);
        Bound bound{substituted(parsed)};
        std::string fault;
        bound.value = evaluate(parsed, [&](const std::string &name) { return look_up(name).value; }, fault);
        if (!fault.empty())
            throw Unresolved{fault};
        if (bound.type() == "f64" && bound.value.is_integer()) // chosen over a real that has no value
            bound.value = bound.value.real();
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
            return {{.kind = kind, .name = array->second.expression.name, .type = "i64"},
                    items.is_array() ? Value(items.items().size()) : Value()};
        }
        const std::string meant = scope_.suggest(name, [&] {
            std::vector<std::string_view> names;
            for (const auto &[known, bound] : bindings_)
                names.push_back(known);
            std::ranges::sort(names);
            return names;
        });
        throw Unresolved{fmt::format("there is no parameter '{}' in [params]{}", name, did_you_mean(meant))};
    }

    Expression substituted(const Expression &parsed)
    {
        Expression result = parsed.kind == Kind::param ? look_up(parsed.name).expression
                                                       : Expression{parsed.kind, parsed.value, parsed.name};
        terms_ += terms_in(result);
        if (terms_ > limits::expression_terms)
            throw Unresolved{fmt::format("with what its parameters stand for, it has more than {} terms",
                                         limits::expression_terms)};
        if (parsed.kind == Kind::param) {
            if (result.type != "i64" && result.type != "f64")
                throw Unresolved{
                    fmt::format("arithmetic needs numbers, but '{}' is {}", parsed.name, result.type)};
            return result;
        }

        for (const Expression &operand : parsed.operands)
            result.operands.push_back(substituted(operand));
        const auto combined = std::span(result.operands).subspan(parsed.kind == Kind::choose ? 1 : 0);
        const bool is_real = parsed.value.is_real() || std::ranges::count(combined, "f64", &Expression::type);
        if (is_real && parsed.kind == Kind::remainder)
            throw Unresolved{"'%' needs integers"};
        if (is_real)
            for (Expression &operand : combined)
                operand = as_real(std::move(operand));
        result.type = is_real && parsed.kind != Kind::compare ? "f64" : "i64";
        return result;
    }

    const Scope &scope_;
    const Bindings &bindings_;
    std::size_t terms_ = 0;
};

} // namespace

Bound bind_reference(const Scope &scope, const Bindings &bindings, std::string_view text,
                     const Subject &subject)
{
    std::string fault;
    try {
        if (const auto parsed = parse_expression(text, fault)) {
            Bound bound = Resolver(scope, bindings).resolve(*parsed);
            scope.count_pins(terms_in(bound.expression) - 1);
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
    if (expression.kind == Kind::constant)
        return {.value = expression.value.real(), .type = "f64"};
    Expression converted{.kind = Kind::to_real, .type = "f64"};
    converted.operands.push_back(std::move(expression));
    return converted;
}

} // namespace danbi::graphs
