// Reads the numbers in an item, to test them for a breakpoint or a trigger, or to print them.
#pragma once

#include <functional>
#include <string>

namespace danbi::runtime {

using ItemTest = std::function<bool(const char *item)>;

// Compares the number of `type` at `offset` in an item with `value`, as in "f32", ">", "3". Throws Error.
ItemTest item_test(std::size_t item_size, std::size_t offset, std::string_view type,
                   std::string_view comparison, std::string_view value);

// Reads such comparisons as "OFFSET TYPE OP VALUE", where "&&" or "||" joins the two before it. Throws Error.
ItemTest item_condition(std::size_t item_size, const std::string &postfix);

// `layout` is as in danbi_port_info. Without one, this gives the first bytes.
std::string item_text(const char *layout, std::string_view item);

} // namespace danbi::runtime
