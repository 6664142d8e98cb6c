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
        const NumberType *plain = find_field_type(member.type, records);
        std::string format = plain == &text_type   ? fmt::format("'S{}'", member.count.value_or(1))
                             : plain == &time_type ? "'M8[ns]'"
                                                   : numpy_dtype(member.type, records);
        if (member.count && plain != &text_type)
            format = fmt::format("({}, ({},))", format, *member.count);
        names += fmt::format("{}'{}'", comma, member.name);
        formats += fmt::format("{}{}", comma, format);
        offsets += fmt::format("{}{}", comma, member.offset);
    }
    return fmt::format("{{'names': [{}], 'formats': [{}], 'offsets': [{}], 'itemsize': {}}}", names, formats,
                       offsets, item_size(type, records).value_or(0));
}

} // namespace danbi::graphs
