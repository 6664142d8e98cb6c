#include "graphs/file/pack_faults.h"

#include "graphs/file/pack_types.h"
#include "graphs/model/item_layout.h"
#include "graphs/model/lookup.h"
#include "graphs/model/names.h"
#include "graphs/model/uses.h"

#include <fmt/core.h>

namespace danbi::graphs {

namespace {

std::string number_text(const Value &number)
{
    return number.is_integer() ? std::to_string(number.integer()) : fmt::format("{}", number.real());
}

// False if either is not a number.
bool is_at_most(const Value &a, const Value &b)
{
    return a.is_integer() && b.is_integer() ? a.integer() <= b.integer() : a.real() <= b.real();
}

// Keeps the expression inside the brackets that a kernel puts it in. The compiler judges the rest.
std::string expression_fault(std::string_view text)
{
    if (text.find_first_not_of(" \t") == std::string_view::npos)
        return "it is empty";
    if (text.find_first_of("\n\r") != std::string_view::npos)
        return "it must be one line";
    std::string closers;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char each = text[i];
        if (each == '\'' || each == '"') {
            for (++i; i < text.size() && text[i] != each; ++i)
                i += text[i] == '\\';
            if (i >= text.size())
                return fmt::format("its {} is not closed", each);
        } else if (each == '(' || each == '[') {
            closers += each == '(' ? ')' : ']';
        } else if (each == ')' || each == ']') {
            if (!closers.ends_with(each))
                return fmt::format("its '{}' closes nothing", each);
            closers.pop_back();
        } else if (std::string_view(";{}#\\").find(each) != std::string_view::npos) {
            return fmt::format("an expression holds no '{}'", each);
        } else if (text.substr(i, 2) == "//" || text.substr(i, 2) == "/*") {
            return "an expression holds no comment";
        }
    }
    return closers.empty() ? "" : fmt::format("it lacks a '{}'", closers.back());
}

class KernelCheck {
public:
    KernelCheck(const PackKernel &kernel, Pack &pack) : kernel_(kernel), pack_(pack) {}

    void run()
    {
        report(kernel_, "name", identifier_fault(kernel_.name));
        if (find_name(pack_.kernels, kernel_.name) != &kernel_)
            report(kernel_, "name", fmt::format("another kernel is named '{}'", kernel_.name));
        report(kernel_, "function", identifier_fault(kernel_.function));
        for_each_port(kernel_, [&](const PackPort &port) { check_field(port, port.name, port.type); });
        for (const PackBuffer &buffer : kernel_.buffers)
            check_field(buffer, buffer.name, buffer.type);
        for (const std::string &type : kernel_.types)
            check_known(kernel_, "types", type);
        for (const PackParam &param : kernel_.params)
            check_param(param);
        for (const std::string &name : kernel_.needs_one_of)
            if (const PackParam *param = find_name(kernel_.params, name); !param || param->fixed)
                report(kernel_, "needs_one_of", fmt::format("'{}' is no parameter, or a fixed one", name));
    }

private:
    void report(const Element &element, std::string_view key, const std::string &fault)
    {
        if (!fault.empty())
            pack_.problems.push_back({.message = fault, .position = element.where(key)});
    }

    void check_known(const Element &element, std::string_view key, const std::string &type)
    {
        if (!item_size(type, pack_.records))
            report(element, key, fmt::format("unknown type '{}'", type));
    }

    void check_derivation(const Element &element, const OpenType &open)
    {
        if (!open.derivation.empty() && !std::ranges::count(type_derivations(), open.derivation))
            report(element, "type",
                   fmt::format("a type has no '.{}'; there are {}", open.derivation,
                               listed(type_derivations())));
    }

    void check_field(const Element &element, const std::string &name, const std::string &type)
    {
        report(element, "name", name_fault(name, NameUse::kernel_field));
        const auto open = open_type(type);
        if (!open || open->is_array)
            return check_known(element, "type", type);
        const PackParam *param = find_name(kernel_.params, open->name);
        if (open->name != "type" && !(param && param->names_a_type()))
            report(element, "type", fmt::format("'{}' is no parameter with type = \"type\"", open->name));
        check_derivation(element, *open);
    }

    void check_param(const PackParam &param)
    {
        report(param, {}, name_fault(param.name, NameUse::member));
        if (const auto open = open_type(param.type); open && open->name == "type")
            check_derivation(param, *open);
        else if (!is_param_type(param.value_type()))
            report(param, "type",
                   fmt::format("parameter '{}' needs a type: i64, f64, bool, string, type, expression or an "
                               "array such as f32[]",
                               param.name));
        for (const auto &[key, limit] : {std::pair{"min", &param.min}, {"max", &param.max}})
            if (!limit->is_none() && !limit->is_number())
                report(param, key, fmt::format("'{}' must be a number", key));
        if (!param.choices.empty() && param.value_type() != "string")
            report(param, "choices", "only a string or a type has 'choices'");
        if (!param.follows.empty() && (param.fixed || (param.type != "i64" && param.type != "f64")))
            report(param, "follows", "only an i64 or an f64 that is not fixed has 'follows'");
        else if (!param.follows.empty() && !param.value.is_none() && !param.value.is_integer() &&
                 !(param.value.is_real() && param.type == "f64"))
            report(param, "value", fmt::format("parameter '{}' needs a value of its type", param.name));
        if (!param.frequency.empty() && (param.fixed || param.type != "f64"))
            report(param, "frequency", "only an f64 that is not fixed has 'frequency'");
        if (param.follows.starts_with('$'))
            report(param, "follows", "'follows' is arithmetic already, so write it without \"$( )\"");
        if (param.fixed && param.value.is_none())
            report(param, {},
                   fmt::format("parameter '{}' is fixed, so it needs a default value", param.name));
        if (param.names_a_type() && param.value.string() == generic_type)
            return;
        if (const std::string fault = limit_fault(param, param.value); !fault.empty())
            report(param, "value", fmt::format("parameter '{}': {}", param.name, fault));
    }

    const PackKernel &kernel_;
    Pack &pack_;
};

} // namespace

void check_pack_kernel(const PackKernel &kernel, Pack &pack)
{
    KernelCheck(kernel, pack).run();
}

std::string limit_fault(const PackParam &param, const Value &value)
{
    for (const Value &item : value.items())
        if (std::string fault = limit_fault(param, item); !fault.empty())
            return fault;
    if (value.is_number() && param.min.is_number() && !is_at_most(param.min, value))
        return fmt::format("it must be at least {}, not {}", number_text(param.min), number_text(value));
    if (value.is_number() && param.max.is_number() && !is_at_most(value, param.max))
        return fmt::format("it must be at most {}, not {}", number_text(param.max), number_text(value));
    if (!value.is_string())
        return {};
    if (param.type == "expression")
        return expression_fault(value.string());
    const std::string text = param.names_a_type() ? canonical_type(value.string()) : value.string();
    if (param.choices.empty() || std::ranges::count(param.choices, text))
        return {};
    return fmt::format("it must be {}, not \"{}\"", param.choices_text(), value.string());
}

} // namespace danbi::graphs
