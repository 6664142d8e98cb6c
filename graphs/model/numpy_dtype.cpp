#include "graphs/model/numpy_dtype.h"

#include <fmt/core.h>

namespace danbi::graphs {

std::string numpy_dtype(std::string_view type, Records records)
{
    if (const NumberType *number = find_number_type(type))
        return fmt::format("'{}{}'", type.front(), number->size);

    std::string names, formats, offsets;
    for (const ItemMember &member : members_of(type, records)) {
        const std::string_view comma = names.empty() ? "" : ", ";
        const std::string format = numpy_dtype(member.type, records);
        names += fmt::format("{}'{}'", comma, member.name);
        formats += fmt::format("{}{}", comma,
                               member.count ? fmt::format("({}, ({},))", format, *member.count) : format);
        offsets += fmt::format("{}{}", comma, member.offset);
    }
    return fmt::format("{{'names': [{}], 'formats': [{}], 'offsets': [{}], 'itemsize': {}}}", names, formats,
                       offsets, item_size(type, records).value_or(0));
}

} // namespace danbi::graphs
