#include "graphs/analysis/override.h"

#include "graphs/model/types.h"
#include "runtime/src/base/param_array.h"

namespace danbi::graphs {

namespace {

template <typename Part>
Value part_value(Part part)
{
    // A Value cannot hold the upper half of u64. It serves only the checks, as the program reads the text
    // itself.
    if constexpr (std::is_same_v<Part, std::uint64_t>)
        return std::min<Part>(part, INT64_MAX);
    else
        return +part;
}

Value parse_array(std::string_view text, const std::string &type)
{
    const bool is_complex = type.starts_with('c');
    std::vector<Value> items;
    param_value::with_array(text, type, is_complex, [&](const auto &parts) {
        for (std::size_t i = 0; i < parts.size(); i += is_complex ? 2 : 1)
            items.push_back(is_complex ? Value::array({part_value(parts[i]), part_value(parts[i + 1])})
                                       : part_value(parts[i]));
    });
    return Value::array(std::move(items));
}

} // namespace

Value parse_override(std::string_view text, const std::string &type, std::string &fault)
{
    try {
        if (type == "string")
            return std::string(text);
        if (type == "bool")
            return param_value::boolean(text);
        if (!element_type(type).empty())
            return parse_array(text, type);
        return type == "f64" ? Value(param_value::number<double>(text))
                             : param_value::number<std::int64_t>(text);
    } catch (const param_value::Fault &error) {
        fault = error.what();
        return {};
    }
}

Value parse_pasted_array(std::string_view text, std::string &fault)
{
    const auto as = [&](const char *type) {
        fault.clear();
        return parse_override(text, type, fault);
    };
    // Reals come first, since only there can a comma be a decimal one.
    const Value reals = as("f64[]");
    if (reals.is_none())
        return fault.starts_with("takes real numbers") ? as("cf64[]") : reals;
    const Value integers = text.find('.') == text.npos ? as("i64[]") : Value();
    fault.clear();
    return integers.is_none() ? reals : integers;
}

} // namespace danbi::graphs
