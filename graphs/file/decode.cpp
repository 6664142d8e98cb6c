// The fields that are neither tables nor lists of them.
#include "graphs/file/decode.h"

#include "graphs/model/lookup.h"
#include "graphs/model/types.h"

namespace danbi::graphs {

namespace {

template <class AnyParam>
bool decode_params(const Value &value, std::vector<AnyParam> &field)
{
    for (const Entry &entry : value.entries()) {
        AnyParam &param = field.emplace_back();
        param.name = entry.key;
        if (!decode(entry.value, param))
            param.written = param.value = entry.value;
    }
    return value.is_table();
}

} // namespace

bool decode(const Value &value, Value &field)
{
    field = value;
    return true;
}

bool decode(const Value &value, bool &field)
{
    if (value.is_bool())
        field = value.boolean();
    return value.is_bool();
}

bool decode(const Value &value, std::string &field)
{
    if (value.is_string())
        field = value.string();
    return value.is_string();
}

bool decode(const Value &value, std::optional<std::int64_t> &field)
{
    if (value.is_integer())
        field = value.integer();
    return value.is_integer();
}

bool decode(const Value &value, PortRef &field)
{
    if (value.is_string())
        field = PortRef::parse(value.string());
    return value.is_string();
}

bool decode(const Value &value, std::vector<Param> &field)
{
    return decode_params(value, field);
}

bool decode(const Value &value, std::vector<PackParam> &field)
{
    return decode_params(value, field);
}

bool decode(const Value &value, std::vector<BufferUse> &field)
{
    if (!std::ranges::all_of(value.entries(), &Value::is_string, &Entry::value))
        return false;
    for (const Entry &entry : value.entries()) {
        field.push_back({.field = entry.key, .buffer = entry.value.string()});
        field.back().written = entry.value;
    }
    return value.is_table();
}

void mark_read(Element &element, std::string_view key)
{
    std::erase_if(element.unread, [&](const Entry &entry) { return entry.key == key; });
}

void respell_type(std::string &type, const std::vector<Record> &records)
{
    if (type.empty())
        return;
    if (std::string canonical = canonical_type(type); canonical != type && !find_name(records, type))
        type = std::move(canonical);
}

} // namespace danbi::graphs
