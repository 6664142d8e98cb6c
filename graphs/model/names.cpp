// The rules for names, and the search for near and free ones.
#include "graphs/model/names.h"

#include "graphs/model/c_names.h"
#include "graphs/model/characters.h"
#include "graphs/model/limits.h"
#include "graphs/model/lookup.h"
#include "graphs/model/types.h"
#include "runtime/src/base/nearest_name.h"

#include <fmt/core.h>

#include <charconv>

namespace danbi::graphs {

namespace {

std::string_view reason_against(std::string_view name, NameUse use)
{
    if (is_c_keyword(name))
        return "is a C keyword";
    if (is_c_macro(name))
        return "is a macro in C";
    if (name.size() > 1 && name[0] == '_' && (name[1] == '_' || is_upper(name[1])))
        return "is reserved in C";
    if (name.starts_with("danbi_") || name.starts_with("DANBI_"))
        return "starts with 'danbi_', which the runtime keeps for itself";
    if (use == NameUse::kernel_field &&
        (name == "params" || name == "rates" || name == "state" || name == "first"))
        return "is a field that every kernel has";
    if (use == NameUse::record && (is_c_typedef(name) || find_number_type(name) || name == "string"))
        return "is already a type";
    return {};
}

} // namespace

bool is_identifier(std::string_view name)
{
    return !name.empty() && name.size() <= limits::name_length && !is_digit(name.front()) &&
           std::ranges::all_of(name, is_name_character);
}

std::string identifier_fault(std::string_view name)
{
    if (is_identifier(name))
        return {};
    if (name.empty())
        return "the name is missing";
    if (name.size() > limits::name_length)
        return fmt::format("a name has at most {} characters", limits::name_length);
    return fmt::format("'{}' is not a name: use ASCII letters, digits and '_', and no digit first", name);
}

std::string to_identifier(std::string_view text)
{
    std::string name;
    for (const char c : text) {
        if (is_name_character(c))
            name += c;
        else if (!name.empty() && name.back() != '_')
            name += '_';
    }
    if (name.ends_with('_') && !text.ends_with('_'))
        name.pop_back();
    if (name.empty())
        return "unnamed";
    constexpr std::size_t room_for_a_number = 10;
    return ((is_digit(name.front()) ? "n" : "") + name).substr(0, limits::name_length - room_for_a_number);
}

std::string name_fault(std::string_view name, NameUse use)
{
    if (!is_identifier(name))
        return identifier_fault(name);
    const std::string_view reason = reason_against(name, use);
    return reason.empty() ? "" : fmt::format("'{}' {}", name, reason);
}

std::string nearest_name(std::string_view name, const std::vector<std::string_view> &candidates)
{
    return name.size() > limits::name_length ? "" : spelling::nearest_name(name, candidates);
}

std::string did_you_mean(const std::string &name)
{
    return name.empty() ? "" : fmt::format("; did you mean '{}'?", name);
}

std::string listed(const std::vector<std::string_view> &names)
{
    constexpr std::size_t most = 20;
    std::string text;
    for (std::size_t i = 0; i < std::min(names.size(), most); ++i)
        text += fmt::format("{}{}", i == 0 ? "" : i + 1 == names.size() ? " and " : ", ", names[i]);
    return names.size() > most ? fmt::format("{} and {} more", text, names.size() - most) : text;
}

std::string unique_name(std::string_view wanted, const std::function<bool(const std::string &)> &is_taken)
{
    std::string name = to_identifier(wanted);
    const std::string stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
    std::uint32_t number = 1;
    std::from_chars(name.data() + stem.size(), name.data() + name.size(), number);
    while (is_taken(name))
        name = stem + std::to_string(++number);
    return name;
}

bool has_field(const Kernel &kernel, std::string_view name)
{
    return find_name(kernel.inputs, name) || find_name(kernel.outputs, name) ||
           std::ranges::any_of(kernel.buffers, [&](const BufferUse &use) {
               return use.field == name || use.field + "_count" == name;
           });
}

std::string unique_field_name(const Kernel &kernel, std::string_view wanted)
{
    // A number at the end mends a keyword, but not a reserved prefix.
    std::string name = to_identifier(wanted);
    if (!name_fault(name + "0", NameUse::kernel_field).empty())
        name = "my_" + name;
    return unique_name(name, [&](const std::string &each) {
        return has_field(kernel, each) || !name_fault(each, NameUse::kernel_field).empty();
    });
}

} // namespace danbi::graphs
