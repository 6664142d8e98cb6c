// The types of values, and which may stand for which.
#include "graphs/analysis/values.h"

#include "graphs/analysis/check_cache.h"
#include "graphs/analysis/override.h"
#include "graphs/analysis/references.h"
#include "graphs/model/bounds.h"
#include "graphs/model/reference.h"
#include "graphs/model/types.h"

#include <fmt/core.h>

namespace danbi::graphs {

namespace {

Bound refused(const Scope &scope, const Subject &subject, std::string_view fault)
{
    scope.error(subject.site, fmt::format("{}: {}", subject.name, fault));
    return {};
}

// Integers are accepted for floats, never the reverse.
bool is_convertible(const NumberType &from, const NumberType &to)
{
    using Kind = NumberType::Kind;
    if (from.kind == Kind::complex || to.kind == Kind::complex)
        return from.kind == to.kind;
    return from.kind != Kind::real || to.kind == Kind::real;
}

Bound converted(const Scope &scope, Bound bound, const std::string &type, const Subject &subject)
{
    if (type.empty() || bound.type().empty() || bound.type() == type)
        return bound;
    if (bound.type() == "i64" && type == "f64")
        return {as_real(std::move(bound.expression)),
                bound.value.is_none() ? Value() : Value(bound.value.real())};
    using Kind = Expression::Kind;
    if (const Kind kind = bound.expression.kind;
        type == "bool" &&
        (kind == Kind::compare || kind == Kind::both || kind == Kind::either || kind == Kind::knows)) {
        bound.expression.type = type;
        bound.value = bound.value.is_none() ? Value() : Value(bound.value.integer() != 0);
        return bound;
    }
    if (bound.type() == "f64" && type == "i64" && bound.expression.kind != Kind::param)
        return refused(scope, subject, "expected i64, not f64; round() gives an integer");

    const NumberType *from = find_number_type(element_type(bound.type()));
    const NumberType *to = find_number_type(element_type(type));
    if (!from || !to || !is_convertible(*from, *to))
        return refused(scope, subject, fmt::format("expected {}, not {}", type, bound.type()));
    if (const std::string fault = literal_fault(scope, bound.value, type); !fault.empty())
        return refused(scope, subject, fault);
    bound.expression.type = type;
    return bound;
}

} // namespace

std::string literal_fault(const Scope &scope, const Value &value, const std::string &type)
{
    if (value.is_none())
        return {};
    // The editor keeps a field that it cannot read as a string, and this names the cause.
    if (std::string fault; value.is_string() && !element_type(type).empty() &&
                           parse_pasted_array(value.string(), fault).is_none())
        return "expected an array, not a string; as an array, it " + fault;
    if (const std::string_view item = element_type(type); !item.empty())
        return scope.run.context.cache().items_fault(value, std::string(item), {});
    if (value.is_array() || (literal_type(value) != type && !(type == "f64" && value.is_integer())))
        return fmt::format("expected {}, not {}", type, describe(value.kind()));
    return value.string().find('\0') == std::string::npos ? "" : "a C string cannot hold a zero byte";
}

std::string param_type(const Scope &scope, const Param &param, const Subject &subject)
{
    std::string type = type_of_param(param);
    if (is_param_type(type))
        return type;
    const std::string_view types = "i64, f64, bool, string, or an array such as f32[]";
    if (!type.empty())
        refused(scope, {subject.site.at("type"), subject.name},
                fmt::format("its type cannot be '{}', only {}", type, types));
    else if (param.value.is_none())
        refused(scope, subject, "it needs a value or a type");
    else
        refused(scope, subject, fmt::format("it cannot be {}, only {}", describe(param.value.kind()), types));
    return {};
}

Bound bind_literal(const Scope &scope, const Value &value, const std::string &type, std::string flat_name,
                   const Subject &subject)
{
    if (type.empty())
        return {};
    if (const std::string fault = literal_fault(scope, value, type); !fault.empty())
        return refused(scope, subject, fault);
    std::vector<PlanParam> &params = scope.run.plan.params;
    const PlanParam &param = params.emplace_back(PlanParam{std::move(flat_name), type, literal_in(value)});
    return {{.kind = Expression::Kind::param, .name = param.name, .type = type},
            type == "f64" && value.is_integer() ? Value(value.real()) : param.value,
            &scope.source,
            params.size() - 1};
}

Bound bind_param(const Scope &scope, const Bindings &bindings, const Param &param, const std::string &type,
                 std::string flat_name, const Subject &subject)
{
    if (param.value.is_none())
        return refused(scope, subject, "it needs a value");
    const auto reference = reference_in(param.value);
    const bool has_own_type = !param.type.empty() || (!reference && type.empty());
    const std::string own_type = has_own_type ? param_type(scope, param, subject) : type;
    if (has_own_type && own_type.empty())
        return {};
    Bound bound = reference ? bind_arithmetic(scope, bindings, *reference, own_type, subject)
                            : bind_literal(scope, param.value, own_type, std::move(flat_name), subject);
    return converted(scope, std::move(bound), type, subject);
}

Bound bind_arithmetic(const Scope &scope, const Bindings &bindings, std::string_view text,
                      const std::string &type, const Subject &subject)
{
    return converted(scope, bind_reference(scope, bindings, text, subject), type, subject);
}

Bound bind_count(const Scope &scope, const Bindings &bindings, const Value &value, std::int64_t least,
                 const Subject &subject)
{
    Bound bound;
    if (value.is_integer())
        bound = {{.value = value.integer(), .type = "i64"}, value.integer()};
    else if (const auto reference = reference_in(value))
        bound = bind_arithmetic(scope, bindings, *reference, "i64", subject);
    else
        return refused(scope, subject,
                       fmt::format("expected an integer, \"$name\" or \"$(arithmetic)\", not {}",
                                   value.is_string() ? '"' + value.string() + '"' : describe(value.kind())));
    if (bound.value.is_integer() && bound.value.integer() < least)
        return refused(scope, subject,
                       fmt::format("it must be at least {}, not {}", least, bound.value.integer()));
    return bound;
}

Bound as_path(Unfolding &run, Bound bound, const std::string &flat_name)
{
    if (bound.type() != "string" || !bound.home || bound.home->relative_folder.empty())
        return bound;
    // Others may read the same string as plain text, so the path gets a parameter of its own.
    if (bound.expression.name != flat_name) {
        bound.param = run.plan.params.size();
        bound.expression.name = flat_name;
        run.plan.params.push_back({flat_name, "string", bound.value});
    }
    if (const std::string &path = bound.value.string(); !path.empty() && path != "-")
        run.plan.params[bound.param].value = (bound.home->relative_folder / path).string();
    return bound;
}

} // namespace danbi::graphs
