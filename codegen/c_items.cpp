#include "codegen/c_items.h"

#include "codegen/c_text.h"
#include "graphs/model/item_layout.h"
#include "graphs/model/items.h"
#include "graphs/model/lookup.h"
#include "graphs/model/types.h"

#include <utility>

namespace danbi::codegen {
namespace {

using graphs::NumberType;
using graphs::Value;

constexpr std::size_t line_width = 100;
constexpr std::size_t one_line_width = 40; // what fits after the declaration

std::string real_literal(const Value &value, std::size_t size)
{
    return size == sizeof(float) ? c_float(static_cast<float>(value.real())) : c_double(value.real());
}

std::string number_literal(const Value &item, const NumberType &type)
{
    if (type.kind == NumberType::Kind::complex)
        return fmt::format("__builtin_complex({}, {})", real_literal(item.items()[0], type.size / 2),
                           real_literal(item.items()[1], type.size / 2));
    return type.kind == NumberType::Kind::real ? real_literal(item, type.size) : c_integer(item.integer());
}

// An array or a record that is left out is not spelled out, because it may have millions of zeros.
std::string literal(const Value &item, std::string_view type, std::span<const graphs::Record> records)
{
    if (const NumberType *number = graphs::find_number_type(type))
        return number_literal(graphs::full_number(item, *number), *number);
    const NumberType *plain = graphs::find_field_type(type, records);
    if (plain == &graphs::text_type)
        return c_string(item.string());
    if (plain == &graphs::time_type)
        return c_integer(graphs::parse_time(item.string()).value_or(0));
    if (item.is_none())
        return "{}";

    const auto add = [](std::string &list, const std::string &part) {
        list += (list.empty() ? "" : ", ") + part;
    };
    const graphs::Record &record = *graphs::find_name(records, type);
    std::string fields;
    for (std::size_t i = 0; i < record.fields.size(); ++i) {
        const graphs::Field &field = record.fields[i];
        const Value &value = graphs::field_of(item, record, i);
        const bool is_array =
            field.count && graphs::find_field_type(field.type, records) != &graphs::text_type;
        std::string parts;
        for (const Value &part : is_array ? std::span(value.items()) : std::span(&value, 1))
            add(parts, literal(part, field.type, records));
        add(fields, is_array ? '{' + parts + '}' : parts);
    }
    return '{' + fields + '}';
}

} // namespace

std::string c_item_type(std::string_view type)
{
    return graphs::find_number_type(type) ? graphs::c_type(type) : fmt::format("struct {}", type);
}

std::string c_field(const graphs::Field &field, const std::string &c_type,
                    std::span<const graphs::Record> records)
{
    const std::string name = field.count ? fmt::format("{}[{}]", field.name, *field.count) : field.name;
    const NumberType *plain = graphs::find_field_type(field.type, records);
    if (plain == &graphs::text_type)
        return fmt::format("{} {}; // UTF-8, which a zero ends", plain->c_name, name);
    if (plain == &graphs::time_type)
        return fmt::format("{} {}; // nanoseconds since 1970 in UTC", plain->c_name, name);
    return fmt::format("{} {};", c_type, name);
}

std::string c_initializer(const Value &items, std::string_view type, std::span<const graphs::Record> records)
{
    std::string lines;
    std::string line;
    for (const Value &item : items.items()) {
        const std::string text = literal(item, type, records);
        if (!line.empty() && line.size() + text.size() > line_width)
            lines += fmt::format("    {},\n", std::exchange(line, {}));
        line += (line.empty() ? "" : ", ") + text;
    }
    if (lines.empty() && line.size() <= one_line_width)
        return '{' + line + '}';
    return fmt::format("{{\n{}    {},\n}}", lines, line);
}

} // namespace danbi::codegen
