#include "host/parameters.h"

#include "base/error.h"
#include "base/param_array.h"

namespace danbi::runtime {

namespace {

// Gives what `read` gives, and names the parameter in its fault.
template <typename Read>
auto named(const std::string &name, const Read &read)
{
    try {
        return read();
    } catch (const param_value::Fault &fault) {
        throw Error(exit_invalid, "parameter '", name, "' ", fault.what());
    }
}

bool is_settable(std::string_view name)
{
    return name.find('.') == name.npos;
}

std::string settable_names(const danbi_program &program)
{
    std::string names;
    for (const danbi_param_info &param : std::span(program.params, program.param_count))
        if (is_settable(param.name))
            names += concat(names.empty() ? "" : ", ", param.name);
    return names.empty() ? "none" : names;
}

// A long double holds every int64_t and every double.
long double exact_number(const std::string &text)
{
    try {
        return static_cast<long double>(param_value::number<std::int64_t>(text));
    } catch (const param_value::Fault &) {
        return param_value::number<double>(text);
    }
}

} // namespace

std::span<const danbi_tunable> tunables_of(const danbi_program &program)
{
    const bool lists_them = program.size > offsetof(danbi_program, tunable_count);
    return lists_them ? std::span(program.tunables, program.tunable_count) : std::span<const danbi_tunable>();
}

void hold_to_bounds(const danbi_tunable &tunable, const std::string &text)
{
    const std::string_view type = tunable.type;
    const auto hold = [&]<typename Number>(Number number, const std::string &shown) {
        // An item of an f32[] may be what its bound becomes as a float.
        using Compared = std::conditional_t<std::is_same_v<Number, float>, float, long double>;
        const auto value = static_cast<Compared>(number);
        if (tunable.min && !(value >= static_cast<Compared>(exact_number(tunable.min))))
            throw param_value::Fault(concat("must be at least ", tunable.min, shown));
        if (tunable.max && !(value <= static_cast<Compared>(exact_number(tunable.max))))
            throw param_value::Fault(concat("must be at most ", tunable.max, shown));
    };
    if (const bool has_limits = tunable.min || tunable.max; has_limits && type.ends_with("[]"))
        param_value::with_array(text, type, type.starts_with('c'), [&](const auto &parts) {
            for (const auto part : parts)
                hold(part, " in each of its items");
        });
    else if (has_limits)
        hold(exact_number(text), ", not " + text);

    const char *quote = type == "string" ? "\"" : "";
    std::string choices;
    for (const char *const *choice = tunable.choices; choice && *choice; ++choice) {
        if (*quote ? text == *choice : exact_number(text) == exact_number(*choice))
            return;
        choices += concat(choices.empty() ? "" : ", ", quote, *choice, quote);
    }
    if (!choices.empty())
        throw param_value::Fault(concat("must be one of ", choices, ", not ", quote, text, quote));
}

Parameters::Trial::Trial(Parameters &parameters, const Changes &changes)
    : parameters_(parameters), arrays_before_(parameters.arrays_.size())
{
    parameters.changes_ = &changes;
}

Parameters::Trial::~Trial()
{
    parameters_.changes_ = nullptr;
    parameters_.arrays_.resize(arrays_before_);
}

Parameters::Parameters(const danbi_program &program, const std::vector<std::string> &defaults,
                       const std::vector<std::string> &overrides, std::string base)
    : base_(std::move(base))
{
    for (const danbi_param_info &param : std::span(program.params, program.param_count))
        values_[param.name].type = param.type;
    for (const danbi_tunable &tunable : tunables_of(program))
        values_[tunable.name] = {.type = tunable.type, .tunable = &tunable};
    for (const std::string &assignment : defaults)
        assign(assignment, false, program);
    for (const std::string &assignment : overrides)
        assign(assignment, true, program);
    for (const danbi_param_info &param : std::span(program.params, program.param_count))
        if (!values_[param.name].given)
            throw Error(exit_invalid, "parameter '", param.name, "' has no default; give it with --param ",
                        param.name, "=VALUE");
}

void Parameters::assign(const std::string &assignment, bool overrides, const danbi_program &program)
{
    const std::size_t equals = assignment.find('=');
    const std::string name = assignment.substr(0, equals);
    if (equals == assignment.npos)
        throw Error(exit_invalid, "--param takes NAME=VALUE, not '", assignment, "'");
    const auto found = values_.find(name);
    if (found == values_.end() || (overrides && !is_settable(name)))
        throw Error(exit_invalid, "there is no parameter '", name, "'; this graph has ",
                    settable_names(program));

    Value &value = found->second;
    value.text = assignment.substr(equals + 1);
    value.given = true;
    value.overridden = overrides;
    if (!overrides)
        return;
    // A bad value is refused even if no kernel uses it.
    std::size_t count = 0;
    if (value.type == "i64")
        integer(name);
    else if (value.type == "f64")
        real(name);
    else if (value.type == "bool")
        flag(name);
    else if (value.type != "string")
        array(name, value.type, count);
    check_bounds(name, value.text);
}

const danbi_tunable *Parameters::tunable(const std::string &name) const
{
    const auto found = values_.find(name);
    return found == values_.end() ? nullptr : found->second.tunable;
}

void Parameters::check_bounds(const std::string &name, const std::string &text) const
{
    try {
        if (const danbi_tunable *bounded = tunable(name))
            hold_to_bounds(*bounded, text);
    } catch (const param_value::Fault &fault) {
        const std::size_t dot = name.rfind('.');
        throw Error(exit_invalid, "parameter ",
                    dot == name.npos ? concat("'", name, "'")
                                     : concat(name.substr(dot + 1), " of ", name.substr(0, dot)),
                    " ", fault.what());
    }
}

const std::string &Parameters::text_of(const std::string &name) const
{
    return is_changed(name) ? changes_->at(name) : find(name).text;
}

const Parameters::Value &Parameters::find(const std::string &name) const
{
    const auto found = values_.find(name);
    if (found == values_.end())
        throw Error(exit_invalid, "the wiring reads a parameter '", name, "' that it does not declare");
    return found->second;
}

std::int64_t Parameters::integer(const std::string &name) const
{
    return named(name, [&] { return param_value::number<std::int64_t>(text_of(name)); });
}

double Parameters::real(const std::string &name) const
{
    return find(name).type == "i64" ? static_cast<double>(integer(name))
                                    : named(name, [&] { return param_value::number<double>(text_of(name)); });
}

bool Parameters::flag(const std::string &name) const
{
    return named(name, [&] { return param_value::boolean(text_of(name)); });
}

const char *Parameters::text(const std::string &name) const
{
    return text_of(name).c_str();
}

const char *Parameters::path(const std::string &name)
{
    const Value &value = find(name);
    names_standard_stream_ = names_standard_stream_ || value.text == "-";
    return paths_.emplace_back(value.overridden ? value.text : from_base(value.text)).c_str();
}

std::string Parameters::from_base(const std::string &path) const
{
    return base_.empty() || base_ == "." || path.empty() || path == "-" || path[0] == '/'
               ? path
               : base_ + "/" + path;
}

const void *Parameters::array(const std::string &name, std::string_view type, std::size_t &count)
{
    const Value &value = find(name);
    const bool is_complex = value.type.starts_with('c') && type.starts_with('c');
    // A real array may stand for a complex one: its imaginary parts stay zero.
    const std::size_t step = type.starts_with('c') && !is_complex ? 2 : 1;
    char *items = nullptr;
    const auto keep = [&]<typename Part>(const std::vector<Part> &parts) {
        count = parts.size() / (is_complex ? 2 : 1);
        items = arrays_.emplace_back().at_least(parts.size() * step * sizeof(Part));
        for (std::size_t i = 0; i < parts.size(); ++i)
            std::memcpy(items + i * step * sizeof(Part), &parts[i], sizeof(Part));
    };
    if (!named(name, [&] { return param_value::with_array(text_of(name), type, is_complex, keep); }))
        throw Error(exit_invalid, "parameter '", name, "' has the unknown type ", type);
    return items;
}

} // namespace danbi::runtime
