#include "app/services/launch/json_limits.h"

#include <fmt/core.h>

#include <stdexcept>

namespace danbi::launch {
namespace {

// These limits of docs/limits.md keep a message or a --stats file of any shape within 1 GB of memory.
constexpr std::size_t most_containers = 4'000'000;
constexpr std::size_t most_keyed_objects = 1'000'000; // each may become a struct, such as KernelStats
constexpr std::size_t most_values = 12'000'000;       // each takes up to 56 bytes while it is parsed
constexpr std::size_t values_on_heap = 2;             // a key, string, list or object is allocated on its own

// The position of the quote that ends the string which opens at `quote`.
std::size_t end_of_string(std::string_view text, std::size_t quote)
{
    std::size_t i = quote + 1;
    while (i < text.size() && text[i] != '"')
        i += text[i] == '\\' ? 2 : 1;
    return i;
}

void check_limit(std::size_t count, std::size_t limit, const char *what)
{
    if (count > limit)
        throw std::length_error(fmt::format("it has too many {}; the limit is {}", what, limit));
}

} // namespace

void check_json_size(std::string_view text)
{
    std::size_t containers = 0, keyed_objects = 0, values = 0;
    char previous = ',';
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (c <= ' ') // a blank, or a byte that the parser will refuse
            continue;
        const bool opens = c == '[' || c == '{';
        if (opens)
            check_limit(++containers, most_containers, "lists and objects");
        if (c == '"' && previous == '{')
            check_limit(++keyed_objects, most_keyed_objects, "objects with keys");
        if (opens || c == '"')
            check_limit(values += values_on_heap, most_values, "values");
        else if (c != ']' && (previous == '[' || previous == ',' || previous == ':'))
            check_limit(++values, most_values, "values");
        if (c == '"')
            i = end_of_string(text, i);
        previous = c;
    }
}

} // namespace danbi::launch
