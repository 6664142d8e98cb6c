// Fills the model's fields from values. Each returns false, and changes nothing, for a value of another
// shape.
#pragma once

#include "graphs/file/keys.h"

#include <algorithm>

namespace danbi::graphs {

bool decode(const Value &value, Value &field);
bool decode(const Value &value, bool &field);
bool decode(const Value &value, std::string &field);
bool decode(const Value &value, std::optional<std::int64_t> &field);
bool decode(const Value &value, PortRef &field);
bool decode(const Value &value, std::vector<Param> &field);
bool decode(const Value &value, std::vector<PackParam> &field);
bool decode(const Value &value, std::vector<BufferUse> &field);

template <std::derived_from<Element> T>
bool decode(const Value &value, T &element);

template <class T>
bool decode(const Value &value, std::vector<T> &field)
{
    if (std::derived_from<T, Element> && !std::ranges::all_of(value.items(), &Value::is_table))
        return false;
    std::vector<T> list(value.items().size());
    for (std::size_t i = 0; i < list.size(); ++i)
        if (!decode(value.items()[i], list[i]))
            return false;
    if (value.is_array())
        field = std::move(list);
    return value.is_array();
}

// False if the key is unknown too.
template <class T>
bool decode_entry(const Entry &entry, T &element)
{
    bool taken = false;
    for_each_key(element, [&](std::string_view key, auto &field) {
        if (key == entry.key)
            taken = decode(entry.value, field);
    });
    return taken;
}

template <std::derived_from<Element> T>
bool decode(const Value &value, T &element)
{
    if (!value.is_table())
        return false;
    element.written = value;
    for (const Entry &entry : value.entries())
        if (!decode_entry(entry, element))
            element.unread.push_back(entry);
    return true;
}

// Takes a key that is read apart out of `unread`.
void mark_read(Element &element, std::string_view key);

// Turns such as "float" and "F32" into "f32", unless one of `records` has that name.
void respell_type(std::string &type, const std::vector<Record> &records);

} // namespace danbi::graphs
