#include "graphs/file/pack_faults.h"

#include "graphs/analysis/applying.h"
#include "graphs/file/pack_types.h"
#include "graphs/model/bounds.h"
#include "graphs/model/characters.h"
#include "graphs/model/item_layout.h"
#include "graphs/model/lookup.h"
#include "graphs/model/names.h"
#include "graphs/model/types.h"
#include "graphs/model/uses.h"

#include <fmt/core.h>

namespace danbi::graphs {

namespace {

// Whether `text` starts as ".name =" or ".name[2].part =" does.
bool starts_with_field(std::string_view text)
{
    const std::size_t equals = text.find_first_of("=,(");
    const std::string_view field = trimmed(text.substr(0, equals));
    return field.starts_with('.') && (is_name_character(field.back()) || field.ends_with(']')) &&
           equals != text.npos && text[equals] == '=' && !text.substr(equals).starts_with("==");
}

// Keeps the expression inside the brackets that a kernel puts it in. The compiler judges the rest.
std::string expression_fault(std::string_view text)
{
    if (text.find_first_not_of(" \t") == std::string_view::npos)
        return "it is empty";
    if (text.find_first_of("\n\r") != std::string_view::npos)
        return "it must be one line";
    text = trimmed(text);
    const bool is_record = text.starts_with('{') && text.ends_with('}');
    if (is_record)
        text = text.substr(1, text.size() - 2);
    std::string closers;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char each = text[i];
        const bool starts_field = is_record && closers.empty() && (i == 0 || text[i - 1] == ',');
        if (starts_field && !trimmed(text.substr(i)).empty() && !starts_with_field(text.substr(i)))
            return "a record is written as { .name = value, .other = value }";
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
        for (const PackPreset &preset : kernel_.presets)
            check_preset(preset);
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
        const std::string type = open_type(param.type) ? "" : param.value_type();
        if (const auto [key, fault] = faulty_bound(param, type); !fault.empty())
            report(param, key, fault);
        if (param.live && (param.fixed || is_path_param(param.name)))
            report(param, "live",
                   fmt::format("parameter '{}' is {}, so it cannot be live", param.name,
                               param.fixed ? "fixed" : "a path"));
        if (!param.devices.empty())
            check_devices(param);
        if (!param.follows.empty() && (param.fixed || (param.type != "i64" && param.type != "f64")))
            report(param, "follows", "only an i64 or an f64 that is not fixed has 'follows'");
        else if (!param.follows.empty() && !param.value.is_none() && !param.value.is_integer() &&
                 !(param.value.is_real() && param.type == "f64"))
            report(param, "value", fmt::format("parameter '{}' needs a value of its type", param.name));
        if (!param.frequency.empty() && (param.fixed || param.type != "f64"))
            report(param, "frequency", "only an f64 that is not fixed has 'frequency'");
        if (param.follows.starts_with('$'))
            report(param, "follows", "'follows' is arithmetic already, so write it without \"$( )\"");
        if (const std::string fault = applies_fault(kernel_, param); !fault.empty())
            report(param, "applies", fmt::format("'applies' of '{}': {}", param.name, fault));
        if (param.fixed && param.value.is_none())
            report(param, {},
                   fmt::format("parameter '{}' is fixed, so it needs a default value", param.name));
        if (param.names_a_type() && param.value.string() == generic_type)
            return;
        if (const std::string fault = limit_fault(param, param.value); !fault.empty())
            report(param, "value", fmt::format("parameter '{}': {}", param.name, fault));
    }

    void check_devices(const PackParam &param)
    {
        const PackKernel *lister = find_name(pack_.kernels, param.devices);
        if (param.type != "string")
            report(param, "devices", "only a string has 'devices'");
        else if (!lister)
            report(param, "devices",
                   fmt::format("the pack has no kernel '{}'{}", param.devices,
                               did_you_mean(nearest_name(param.devices, names_in(pack_.kernels)))));
        else if (!lister->inputs.empty())
            report(param, "devices",
                   fmt::format("'{}' lists devices, so it can have no input", param.devices));
    }

    void check_preset(const PackPreset &preset)
    {
        const auto refuse = [&](std::string_view key, const std::string &fault) {
            if (!fault.empty())
                report(preset, key, fmt::format("preset '{}': {}", preset.name, fault));
        };
        if (preset.name.empty())
            refuse({}, "it needs a name");
        else if (find_name(kernel_.presets, preset.name) != &preset)
            refuse("name", "another preset has this name");
        const bool takes_type = kernel_.types.empty()
                                    ? kernel_.is_generic() && item_size(preset.type, pack_.records)
                                    : std::ranges::count(kernel_.types, preset.type) > 0;
        if (!preset.type.empty() && !takes_type)
            refuse("type", fmt::format("the kernel does not take the type '{}'", preset.type));
        if (!preset.params.is_none() && !preset.params.is_table())
            refuse("params", "'params' must be a table");
        for (const Entry &entry : preset.params.entries())
            refuse("params", preset_value_fault(entry));
    }

    // References and open types are judged where a graph uses the preset.
    std::string preset_value_fault(const Entry &entry) const
    {
        const PackParam *param = find_name(kernel_.params, entry.key);
        if (!param)
            return fmt::format("the kernel has no parameter '{}'{}", entry.key,
                               did_you_mean(nearest_name(entry.key, names_in(kernel_.params))));
        if (reference_in(entry.value) || open_type(param->type))
            return {};
        const std::string type = param->value_type();
        const bool fits = entry.value.is_array() ? type.ends_with("[]")
                                                 : literal_type(entry.value) == type ||
                                                       (type == "f64" && entry.value.is_integer());
        const std::string fault =
            fits ? limit_fault(*param, entry.value) : "it cannot be " + describe(entry.value.kind());
        return fault.empty() ? fault : fmt::format("parameter '{}': {}", entry.key, fault);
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
    if (param.type == "expression" && value.is_string())
        return expression_fault(value.string());
    if (param.names_a_type() && value.is_string() &&
        bounds_fault(param, canonical_type(value.string())).empty())
        return {};
    return bounds_fault(param, value);
}

} // namespace danbi::graphs
