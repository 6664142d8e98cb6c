// Matches typed-out items against their type.
#include "graphs/model/items.h"

#include "graphs/model/item_layout.h"
#include "graphs/model/lookup.h"

#include <fmt/core.h>

#include <cmath>

namespace danbi::graphs {

namespace {

using enum NumberType::Kind;

std::string item_fault(const Value &item, std::string_view type, Records records);

bool fits(std::int64_t value, const NumberType &type)
{
    if (type.size == sizeof value)
        return type.kind == signed_integer || value >= 0;
    const std::int64_t range = std::int64_t{1} << (8 * type.size);
    return type.kind == signed_integer ? value >= -range / 2 && value < range / 2
                                       : value >= 0 && value < range;
}

std::string real_fault(const Value &item, std::size_t size)
{
    if (!item.is_number())
        return fmt::format("expected a number, not {}", describe(item.kind()));
    constexpr double rounds_to_infinity = 0x1.ffffffp127;
    if (size == sizeof(float) && std::isfinite(item.real()) && std::abs(item.real()) >= rounds_to_infinity)
        return fmt::format("{} does not fit in f32", item.real());
    return {};
}

std::string number_fault(const Value &item, const NumberType &type)
{
    if (type.kind == real)
        return real_fault(item, type.size);
    if (type.kind == complex) {
        if (!item.is_array())
            return real_fault(item, type.size / 2);
        if (item.items().size() != 2)
            return "a complex item is a number or [re, im]";
        const std::string fault = real_fault(item.items()[0], type.size / 2);
        return fault.empty() ? real_fault(item.items()[1], type.size / 2) : fault;
    }
    if (!item.is_integer())
        return fmt::format("{} needs an integer, not {}", type.name, describe(item.kind()));
    return fits(item.integer(), type) ? "" : fmt::format("{} does not fit in {}", item.integer(), type.name);
}

std::string text_fault(const Value &value, const Field &field)
{
    if (!value.is_string())
        return fmt::format("expected a string, not {}", describe(value.kind()));
    const std::int64_t room = field.count.value_or(1) - 1;
    if (std::ssize(value.string()) > room)
        return fmt::format("the text has {} bytes, and only {} fit", value.string().size(), room);
    return value.string().find('\0') == std::string::npos ? "" : "a text holds no zero byte";
}

std::string field_fault(const Value &value, const Field &field, Records records)
{
    if (find_field_type(field.type, records) == &text_type)
        return text_fault(value, field);
    if (!field.count)
        return item_fault(value, field.type, records);
    if (!value.is_array() || std::ssize(value.items()) != *field.count)
        return fmt::format("expected an array of {} items", *field.count);
    return items_fault(value, field.type, records);
}

std::string record_fault(const Value &item, const Record &record, Records records)
{
    if (!item.is_table() && (!item.is_array() || item.items().size() != record.fields.size()))
        return fmt::format("expected a table of the fields of '{}', or an array of all {}", record.name,
                           record.fields.size());
    for (const Entry &entry : item.entries())
        if (!find_name(record.fields, entry.key))
            return fmt::format("'{}' has no field '{}'", record.name, entry.key);
    for (std::size_t i = 0; i < record.fields.size(); ++i) {
        const Value &value = field_of(item, record, i);
        if (value.is_none())
            continue;
        if (const std::string fault = field_fault(value, record.fields[i], records); !fault.empty())
            return fmt::format("field '{}': {}", record.fields[i].name, fault);
    }
    return {};
}

std::string item_fault(const Value &item, std::string_view type, Records records)
{
    if (const NumberType *number = find_number_type(type))
        return number_fault(item, *number);
    if (find_field_type(type, records) == &time_type)
        return parse_time(item.string()) ? "" : R"(expected a time such as "2024-05-01T12:30:00Z")";
    const Record *record = find_name(records, type);
    return record ? record_fault(item, *record, records) : fmt::format("unknown type '{}'", type);
}

} // namespace

std::string items_fault(const Value &items, std::string_view type, Records records)
{
    if (!items.is_array())
        return fmt::format("expected an array, not {}", describe(items.kind()));
    const NumberType *number = find_number_type(type);
    std::size_t ordinal = 0;
    for (const Value &item : items.items()) {
        ++ordinal;
        const std::string fault = number ? number_fault(item, *number) : item_fault(item, type, records);
        if (!fault.empty())
            return fmt::format("item {}: {}", ordinal, fault);
    }
    return {};
}

Value full_number(const Value &item, const NumberType &type)
{
    if (type.kind == real)
        return item.real();
    if (type.kind != complex)
        return item.integer();
    if (item.is_array())
        return Value::array({item.items()[0].real(), item.items()[1].real()});
    return Value::array({item.real(), 0.0});
}

const Value &field_of(const Value &item, const Record &record, std::size_t index)
{
    return item.is_array() ? item.items()[index] : item[record.fields[index].name];
}

} // namespace danbi::graphs
