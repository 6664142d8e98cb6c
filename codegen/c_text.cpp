#include "codegen/c_text.h"

#include <unicode/utf8.h>

#include <cmath>
#include <limits>
#include <utility>

namespace danbi::codegen {
namespace {

// The length of the UTF-8 character that starts `text`, if compilers take it without a warning. Else 0.
std::size_t readable_character(std::string_view text)
{
    std::size_t length = 0;
    UChar32 code = 0;                         // It becomes negative for bytes that are not UTF-8.
    U8_NEXT(text, length, text.size(), code); // NOLINT(bugprone-inc-dec-in-conditions): ICU's macro
    const bool is_control = code < ' ' || (code >= 0x7f && code < 0xa0);
    const bool may_reorder_text = code == 0x61c || (code >= 0x2000 && code < 0x2080);
    return is_control || may_reorder_text ? 0 : length;
}

template <class Real>
std::string c_real(Real value, std::string_view suffix)
{
    if (std::isnan(value))
        return fmt::format("__builtin_nan{}(\"\")", suffix);
    if (std::isinf(value))
        return fmt::format("{}__builtin_inf{}()", value < 0 ? "-" : "", suffix);
    const std::string digits = fmt::format("{}", value);
    return fmt::format("{}{}{}", digits, digits.find_first_of(".e") == std::string::npos ? ".0" : "", suffix);
}

} // namespace

std::string c_string(std::string_view text)
{
    std::string literal = "\"";
    while (!text.empty()) {
        const char first = text[0];
        const std::size_t length = readable_character(text);
        const bool may_be_trigraph = first == '?' && literal.back() == '?';
        if (first == '"' || first == '\\' || may_be_trigraph)
            literal += {'\\', first};
        else if (first == '\n')
            literal += "\\n";
        else if (length == 0)
            literal += fmt::format("\\{:03o}", static_cast<unsigned char>(first));
        else
            literal += text.substr(0, length);
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return literal + '"';
}

std::string c_integer(std::int64_t value)
{
    return value == std::numeric_limits<std::int64_t>::min() ? "INT64_MIN" : fmt::format("{}", value);
}

std::string c_double(double value)
{
    return c_real(value, "");
}

std::string c_float(float value)
{
    return c_real(value, "f");
}

std::string wrapped_statements(std::string_view lines)
{
    constexpr std::size_t width = 110, shortest = 40;
    constexpr std::string_view continuation = "\n        ";
    std::string out;
    std::size_t line_start = 0, best = 0; // The line may be broken at out[best], unless that is 0.
    int depth = 0, best_depth = 0;
    bool is_quoted = false, is_escaped = false;
    for (const char each : lines) {
        out += each;
        if (is_quoted || each == '"') {
            is_quoted = !is_quoted || is_escaped || each != '"';
            is_escaped = !is_escaped && each == '\\';
        } else if (each == '\n') {
            line_start = out.size();
            best = 0;
        } else if (each == ' ' && out.size() - line_start > shortest && (best == 0 || depth <= best_depth)) {
            best = out.size() - 1;
            best_depth = depth;
        } else {
            depth += (each == '(') - (each == ')');
        }
        if (best != 0 && out.size() - line_start > width) {
            out.replace(best, 1, continuation);
            line_start = std::exchange(best, 0) + 1;
        }
    }
    return out;
}

void Lines::gap()
{
    if (!text_.empty() && !text_.ends_with("\n\n") && !text_.ends_with("{\n"))
        text_ += '\n';
}

} // namespace danbi::codegen
