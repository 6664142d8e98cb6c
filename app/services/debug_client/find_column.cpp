#include "app/services/debug_client/find_column.h"

#include "app/services/debug_client/parsing.h"
#include "graphs/model/lookup.h"
#include "graphs/model/names.h"

#include <fmt/core.h>

#include <cstring>
#include <utility>

namespace danbi::debug_client {
namespace {

using graphs::ItemMember;

// Removes "[N]" from the start of `rest`.
std::size_t take_index(std::string_view &rest, const ItemMember &array)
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

} // namespace

graphs::Column find_column(std::string_view type, graphs::Records records, std::string_view name)
{
    graphs::Column column;
    std::string inner(type);
    std::vector<ItemMember> members = graphs::members_of(type, records);
    std::string_view rest = name;
    // `value` is the item itself, unless it has a field of that name.
    if (!graphs::find_name(members, "value") && (rest == "value" || rest.starts_with("value.")))
        rest.remove_prefix(std::min(rest.size(), std::strlen("value.")));

    while (!rest.empty()) {
        const std::string_view field = rest.substr(0, rest.find_first_of(".["));
        const ItemMember *member = graphs::find_name(members, field);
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
        column.name = member->path_in(column.name, index);
        column.offset += member->offset + index * member->size;
        inner = member->type;
        members = graphs::members_of(inner, records);
        if (rest.starts_with('.') && rest.size() > 1)
            rest.remove_prefix(1);
        else
            expect_end(rest);
    }
    if (!members.empty())
        throw CommandError(fmt::format("a {} is not one number; choose a part of it, such as {}{}{}", inner,
                                       column.name, column.name.empty() ? "" : ".",
                                       graphs::columns_of(inner, records, 1).at(0).name));
    column.type = graphs::find_number_type(inner);
    if (!column.type)
        throw CommandError(fmt::format("the type '{}' is not known", inner));
    if (column.name.empty())
        column.name = "value";
    return column;
}

} // namespace danbi::debug_client
