// Parameters, rates and the like: what each is now, and how the running program computes it.
#pragma once

#include "graphs/analysis/unfolding.h"

namespace danbi::graphs {

struct Bound {
    Expression expression; // in terms of Plan::params. With no type, it is invalid and has been reported
    Value value;           // none if it is not known before the run
    const Source *home = nullptr; // the file that spells it out, if that is no arithmetic
    std::size_t param = 0;        // and then its place in Plan::params

    const std::string &type() const { return expression.type; }
};

using Bindings = std::unordered_map<std::string, Bound>;

struct Draft;

// A value in its place, for messages.
struct Subject {
    Site site;
    std::string name;             // such as "peek of 'average.in'"
    const Draft *draft = nullptr; // the kernel whose inputs it may read
};

// Why `value` is no literal of the parameter type `type`. Empty if it is one.
std::string literal_fault(const Scope &scope, const Value &value, const std::string &type);

// The declared type, or else that of the value. Reports one that no parameter can have, and gives nothing.
std::string param_type(const Scope &scope, const Param &param, const Subject &subject);

// Adds the literal to the plan as `flat_name`. None stands for a value that the run must be given.
Bound bind_literal(const Scope &scope, const Value &value, const std::string &type, std::string flat_name,
                   const Subject &subject);

// A kernel's parameter: a literal or a reference. If `type` is not empty, the result has that type.
Bound bind_param(const Scope &scope, const Bindings &bindings, const Param &param, const std::string &type,
                 std::string flat_name, const Subject &subject);

// The same for what stands inside "$( )".
Bound bind_arithmetic(const Scope &scope, const Bindings &bindings, std::string_view text,
                      const std::string &type, const Subject &subject);

// A rate, a capacity or a number of firings.
Bound bind_count(const Scope &scope, const Bindings &bindings, const Value &value, std::int64_t least,
                 const Subject &subject);

// Makes a path that is written in another folder relative to the checked graph's.
Bound as_path(Unfolding &run, Bound bound, const std::string &flat_name);

inline std::optional<std::int64_t> known_count(const Bound &bound)
{
    return bound.value.is_integer() ? std::optional(bound.value.integer()) : std::nullopt;
}

} // namespace danbi::graphs
