#include "app/services/debug_client/item_layout.h"

#include "app/services/debug_client/parsing.h"
#include "graphs/model/lookup.h"
#include "graphs/model/names.h"

#include <fmt/format.h>

#include <cstring>
#include <utility>

namespace danbi::debug_client {
namespace {

using enum graphs::NumberType::Kind;

// A field of a record, or a part of a complex number.
struct Member {
    std::string name;
    std::string type;
    std::size_t offset = 0;
    std::size_t size = 0; // of one element
    std::optional<std::int64_t> count;
};

std::size_t alignment_of(std::string_view type, Records records)
{
    if (const graphs::NumberType *number = graphs::find_number_type(type))
        return number->kind == complex ? number->size / 2 : number->size;
    std::size_t alignment = 1;
    if (const graphs::Record *record = graphs::find_name(records, type))
        for (const graphs::Field &field : record->fields)
            alignment = std::max(alignment, alignment_of(field.type, records));
    return alignment;
}

// None for a real number.
std::vector<Member> members_of(std::string_view type, Records records)
{
    if (const graphs::NumberType *number = graphs::find_number_type(type);
        number && number->kind == complex) {
        const std::string part(type.substr(1));
        return {{"re", part, 0, number->size / 2}, {"im", part, number->size / 2, number->size / 2}};
    }
    std::vector<Member> members;
    const graphs::Record *record = graphs::find_name(records, type);
    if (!record || !graphs::item_size(type, records))
        return members;
    std::size_t offset = 0;
    for (const graphs::Field &field : record->fields) {
        const std::size_t alignment = alignment_of(field.type, records);
        const std::size_t size = *graphs::item_size(field.type, records);
        offset = (offset + alignment - 1) / alignment * alignment;
        members.push_back({field.name, field.type, offset, size, field.count});
        offset += size * field.count.value_or(1);
    }
    return members;
}

std::string joined(const std::string &outer, const std::string &inner)
{
    return outer.empty() ? inner : outer + '.' + inner;
}

void add_columns(std::vector<Column> &columns, std::size_t most, const Column &place, std::string_view type,
                 Records records)
{
    if (const graphs::NumberType *number = graphs::find_number_type(type); number && number->kind != complex)
        columns.push_back({place.name.empty() ? "value" : place.name, place.offset, number});
    for (const Member &member : members_of(type, records))
        for (std::int64_t i = 0; i < member.count.value_or(1) && columns.size() < most; ++i)
            add_columns(columns, most,
                        {joined(place.name, member.name) + (member.count ? fmt::format("[{}]", i) : ""),
                         place.offset + member.offset + i * member.size},
                        member.type, records);
}

// Removes "[N]" from the start of `rest`.
std::size_t take_index(std::string_view &rest, const Member &array)
{
    const std::size_t end = rest.find(']');
    if (!rest.starts_with('[') || end == std::string_view::npos)
        throw CommandError(fmt::format("'{0}' is an array; choose an element, such as {0}[0]", array.name));
    const std::uint64_t index = to_count(trimmed(rest.substr(1, end - 1)), "an index");
    if (std::cmp_greater_equal(index, *array.count))
        throw CommandError(fmt::format("'{}' has the elements 0 to {}", array.name, *array.count - 1));
    rest.remove_prefix(end + 1);
    return index;
}

template <class Signed, class Use>
auto with_integer(const Column &column, std::string_view item, Use use)
{
    Signed value = 0;
    std::memcpy(&value, item.data() + column.offset, sizeof value);
    return column.type->kind == signed_integer ? use(std::int64_t{value})
                                               : use(std::uint64_t{std::make_unsigned_t<Signed>(value)});
}

template <class Real, class Use>
auto with_real(const Column &column, std::string_view item, Use use)
{
    Real value = 0;
    std::memcpy(&value, item.data() + column.offset, sizeof value);
    return use(value);
}

// Calls `use` with the number in a type that holds it exactly.
template <class Use>
auto with_number(const Column &column, std::string_view item, Use use)
{
    if (column.type->kind == real)
        return column.type->size == sizeof(float) ? with_real<float>(column, item, use)
                                                  : with_real<double>(column, item, use);
    switch (column.type->size) {
    case 1:
        return with_integer<std::int8_t>(column, item, use);
    case 2:
        return with_integer<std::int16_t>(column, item, use);
    case 4:
        return with_integer<std::int32_t>(column, item, use);
    default:
        return with_integer<std::int64_t>(column, item, use);
    }
}

} // namespace

std::string Column::text_in(std::string_view item) const
{
    return with_number(*this, item, [](auto number) { return fmt::format("{}", number); });
}

double Column::value_in(std::string_view item) const
{
    return with_number(*this, item, [](auto number) { return static_cast<double>(number); });
}

std::vector<Column> columns_of(std::string_view type, Records records, std::size_t most)
{
    std::vector<Column> columns;
    add_columns(columns, most, {}, type, records);
    return columns;
}

Column find_column(std::string_view type, Records records, std::string_view name)
{
    Column column;
    std::string inner(type);
    std::vector<Member> members = members_of(type, records);
    std::string_view rest = name;
    // `value` is the item itself, unless it has a field of that name.
    if (!graphs::find_name(members, "value") && (rest == "value" || rest.starts_with("value.")))
        rest.remove_prefix(std::min(rest.size(), std::strlen("value.")));

    while (!rest.empty()) {
        const std::string_view field = rest.substr(0, rest.find_first_of(".["));
        const Member *member = graphs::find_name(members, field);
        if (members.empty())
            throw CommandError(fmt::format("'{0}' is a plain {1}, which has no '{2}'; compare '{0}' itself",
                                           column.name.empty() ? "value" : column.name, inner, rest));
        if (!member)
            throw CommandError(fmt::format("'{}' has no field '{}'; it has {}", inner, field,
                                           graphs::listed(graphs::names_in(members))));
        rest.remove_prefix(field.size());
        if (!member->count && rest.starts_with('['))
            throw CommandError(fmt::format("'{}' is not an array", field));
        const std::size_t index = member->count ? take_index(rest, *member) : 0;
        column.name = joined(column.name, member->name) + (member->count ? fmt::format("[{}]", index) : "");
        column.offset += member->offset + index * member->size;
        inner = member->type;
        members = members_of(inner, records);
        if (rest.starts_with('.') && rest.size() > 1)
            rest.remove_prefix(1);
        else
            expect_end(rest);
    }
    if (!members.empty())
        throw CommandError(fmt::format("a {} is not one number; choose a part of it, such as {}", inner,
                                       joined(column.name, columns_of(inner, records, 1).at(0).name)));
    column.type = graphs::find_number_type(inner);
    if (!column.type)
        throw CommandError(fmt::format("the type '{}' is not known", inner));
    if (column.name.empty())
        column.name = "value";
    return column;
}

std::string item_text(std::string_view type, Records records, std::string_view item)
{
    constexpr std::size_t most = 32;
    const std::vector<Column> columns = columns_of(type, records, most + 1);
    if (graphs::find_number_type(type) && columns.size() == 1)
        return columns.front().text_in(item);
    std::vector<std::string> parts;
    parts.reserve(columns.size());
    for (const Column &column : columns)
        parts.push_back(parts.size() < most ? column.name + " = " + column.text_in(item) : "...");
    return fmt::format("{{{}}}", fmt::join(parts, ", "));
}

} // namespace danbi::debug_client
