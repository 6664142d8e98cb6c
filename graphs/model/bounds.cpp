#include "graphs/model/bounds.h"

#include "graphs/model/types.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace danbi::graphs {

namespace {

// False if either is NaN.
bool is_at_most(const Value &a, const Value &b)
{
    return a.is_integer() && b.is_integer() ? a.integer() <= b.integer() : a.real() <= b.real();
}

bool is_same_choice(const Value &a, const Value &b)
{
    return a.is_number() && b.is_number() ? is_at_most(a, b) && is_at_most(b, a) : a == b;
}

std::string choices_fault(const Value &choices, std::string_view type)
{
    if (!choices.is_none() && !choices.is_array())
        return "'choices' must be an array";
    const auto fits = [&](const Value &choice) {
        return type == "string" ? choice.is_string()
               : type == "i64"  ? choice.is_integer()
                                : choice.is_number();
    };
    if (!choices.items().empty() && type != "string" && type != "i64" && type != "f64")
        return "only an i64, an f64 or a string has 'choices'";
    if (!std::ranges::all_of(choices.items(), fits))
        return fmt::format("each of the 'choices' must be {}", type == "string" ? "a string"
                                                               : type == "i64" ? "an integer, as the value is"
                                                                               : "a number");
    return {};
}

} // namespace

std::string type_of_param(const Param &param)
{
    if (!param.type.empty())
        return param.type;
    const auto is_fraction = [](const Value &value) {
        return value.is_real() && std::floor(value.real()) < value.real();
    };
    const bool takes_fractions = is_fraction(param.min) || is_fraction(param.max) ||
                                 std::ranges::any_of(param.choices.items(), is_fraction);
    return param.value.is_integer() && takes_fractions ? "f64" : literal_type(param.value);
}

FaultyBound faulty_bound(const Bounds &bounds, std::string_view type)
{
    for (const auto &[key, limit] : {std::pair{"min", &bounds.min}, {"max", &bounds.max}}) {
        if (limit->is_none())
            continue;
        if (!limit->is_number() || std::isnan(limit->real()))
            return {key, fmt::format("'{}' must be a number", key)};
        if (type == "string" || type == "bool")
            return {key, fmt::format("a {} has no '{}'", type, key)};
    }
    if (bounds.min.is_number() && bounds.max.is_number() && !is_at_most(bounds.min, bounds.max))
        return {"max", fmt::format("'max' is {}, which is less than 'min', {}", choice_text(bounds.max),
                                   choice_text(bounds.min))};
    if (std::string fault = choices_fault(bounds.choices, type); !fault.empty())
        return {"choices", std::move(fault)};
    if (const std::string fault = bounds_fault({bounds.min, bounds.max}, bounds.choices); !fault.empty())
        return {"choices", "one of the 'choices' is out of bounds: " + fault};
    return {};
}

std::string bounds_fault(const Bounds &bounds, const Value &value)
{
    if (!bounds.has_bounds())
        return {};
    for (const Value &item : value.items())
        if (std::string fault = bounds_fault(bounds, item); !fault.empty())
            return fault;
    if (value.is_number() && bounds.min.is_number() && !is_at_most(bounds.min, value))
        return fmt::format("it must be at least {}, not {}", choice_text(bounds.min), choice_text(value));
    if (value.is_number() && bounds.max.is_number() && !is_at_most(value, bounds.max))
        return fmt::format("it must be at most {}, not {}", choice_text(bounds.max), choice_text(value));
    const std::vector<Value> &choices = bounds.choices.items();
    if (choices.empty() || !(value.is_number() || value.is_string()) ||
        std::ranges::any_of(choices, [&](const Value &choice) { return is_same_choice(choice, value); }))
        return {};
    return fmt::format("it must be {}, not {}", choices_text(bounds), choice_text(value));
}

std::string choice_text(const Value &choice)
{
    return choice.is_string()    ? '"' + choice.string() + '"'
           : choice.is_integer() ? std::to_string(choice.integer())
                                 : fmt::format("{}", choice.real());
}

std::string choices_text(const Bounds &bounds)
{
    const std::vector<Value> &choices = bounds.choices.items();
    std::string text;
    for (const Value &choice : choices)
        text += (text.empty() ? "" : &choice == &choices.back() ? " or " : ", ") + choice_text(choice);
    return text;
}

std::vector<std::string> choice_texts(const Bounds &bounds)
{
    std::vector<std::string> texts;
    for (const Value &choice : bounds.choices.items())
        texts.push_back(choice.is_string() ? choice.string() : choice_text(choice));
    return texts;
}

} // namespace danbi::graphs
