// Which names a graph may use, and how to make new ones.
#pragma once

#include "graphs/model/graph.h"

#include <functional>

namespace danbi::graphs {

// An ASCII identifier. Enough for a kernel, a buffer, a graph's parameter or port, and a sticky.
bool is_identifier(std::string_view name);

// Why `name` is no identifier. Empty if it is one.
std::string identifier_fault(std::string_view name);

// The nearest identifier to any text: "low pass" gives "low_pass".
std::string to_identifier(std::string_view text);

// What a name becomes in C.
enum class NameUse {
    kernel_field, // a port or a buffer's field: k->NAME
    member,       // a kernel's parameter or a record's field
    record,       // a typedef
};

// Why `name` cannot be used so, such as "'int' is a C keyword". Empty if it can.
std::string name_fault(std::string_view name, NameUse use);

// The candidate that `name` is most likely a slip for. Empty if none is close.
std::string nearest_name(std::string_view name, const std::vector<std::string_view> &candidates);

// "; did you mean 'NAME'?" to end a message with, or nothing for an empty name.
std::string did_you_mean(const std::string &name);

template <class Named>
std::vector<std::string_view> names_in(const std::vector<Named> &list)
{
    std::vector<std::string_view> names;
    names.reserve(list.size());
    for (const Named &each : list)
        names.push_back(each.name);
    return names;
}

// "a, b and c", cut short if there are many.
std::string listed(const std::vector<std::string_view> &names);

// `wanted` as an identifier if that is free, or else the first free one of NAME2, NAME3...
std::string unique_name(std::string_view wanted, const std::function<bool(const std::string &)> &is_taken);

// unique_name(graph.kernels, "filter"), for any list of things with a name.
template <class Named>
std::string unique_name(const std::vector<Named> &list, std::string_view wanted)
{
    return unique_name(wanted, [&](const std::string &name) {
        for (const Named &each : list)
            if (each.name == name)
                return true;
        return false;
    });
}

// Whether a port or a buffer gives the kernel's struct this field.
bool has_field(const Kernel &kernel, std::string_view name);

// A name for a new port or buffer field, which C allows and the kernel does not use yet.
std::string unique_field_name(const Kernel &kernel, std::string_view wanted);

} // namespace danbi::graphs
