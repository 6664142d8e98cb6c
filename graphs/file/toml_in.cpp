// The one file that sees toml++.
#include "graphs/file/toml_in.h"

#include "graphs/file/encoding.h"
#include "graphs/file/outline.h"
#include "graphs/file/refusal.h"
#include "graphs/model/characters.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

namespace danbi::graphs {

namespace {

// Longer arrays are data: keeping how each number was typed would triple their memory.
constexpr std::size_t longest_spelled_array = 4096;

Position position_of(const toml::source_region &source)
{
    return {static_cast<int>(source.begin.line), static_cast<int>(source.begin.column)};
}

class Converter {
public:
    explicit Converter(Outline outline) : outline_(std::move(outline)) {}

    Value root(const toml::table &table)
    {
        const Value value = convert_table(table);
        return value.spelled({.position = {1, 1}, .comments = {.below = std::move(outline_.last_comments)}});
    }

private:
    Value convert(const toml::node &node)
    {
        if (const auto *table = node.as_table())
            return convert_table(*table);
        if (const auto *array = node.as_array())
            return convert_array(*array);
        if (const auto *integer = node.as_integer())
            return integer->get();
        if (const auto *real = node.as_floating_point())
            return real->get();
        if (const auto *boolean = node.as_boolean())
            return boolean->get();
        if (const auto *string = node.as_string())
            return string->get();
        std::ostringstream date;
        date.imbue(std::locale::classic());
        date << toml::toml_formatter(node);
        return Value::date(date.str());
    }

    Value convert_table(const toml::table &table)
    {
        std::vector<Entry> entries;
        entries.reserve(table.size());
        for (const auto &[key, node] : table)
            entries.push_back({std::string(key.str()), spelled(node, position_of(key.source()))});
        std::ranges::sort(entries, {}, [](const Entry &entry) { return entry.value.spelling().position; });
        return Value::table(std::move(entries));
    }

    Value convert_array(const toml::array &array)
    {
        std::vector<Value> items;
        items.reserve(array.size());
        for (const toml::node &node : array) {
            const Position position = position_of(node.source());
            const bool is_data = array.size() > longest_spelled_array && !node.is_table();
            items.push_back(is_data && !outline_.comments.contains(position) ? convert(node)
                                                                             : spelled(node, position));
        }
        return Value::array(std::move(items));
    }

    // The inside goes first: [a.b] and [[a]] begin where their parents do, and own the comments there.
    Value spelled(const toml::node &node, Position position)
    {
        const Value value = convert(node);
        const Position begin = position_of(node.source());
        Spelling spelling{.position = position};
        if (auto found = outline_.comments.extract(begin))
            spelling.comments = std::move(found.mapped());
        if (value.is_number()) {
            const auto word = std::ranges::lower_bound(outline_.numbers, begin, {}, &Outline::Word::position);
            if (word != outline_.numbers.end() && word->position == begin)
                spelling.text = word->text;
        }
        return value.spelled(std::move(spelling));
    }

    Outline outline_;
};

std::string_view line_of(std::string_view text, int line)
{
    for (; line > 1 && text.find('\n') != std::string_view::npos; --line)
        text.remove_prefix(text.find('\n') + 1);
    return text.substr(0, text.find('\n'));
}

// What people most often mean by a line that is not TOML.
std::string_view advice_for(std::string_view line, std::string_view fault)
{
    const auto has = [](std::string_view text, std::string_view part) {
        return text.find(part) != text.npos;
    };
    if (line.starts_with("<<<<<<<") || line.starts_with("=======") || line.starts_with(">>>>>>>"))
        return "; this line is left from a merge conflict";
    if (has(fault, "escape sequence"))
        return "; write a backslash as \\\\, or put the text in single quotes";
    if (has(line, "\u201c") || has(line, "\u201d") || has(line, "\u2018") || has(line, "\u2019"))
        return "; strings need straight quotes";
    if (has(line, "\u00a0"))
        return "; this line holds a no-break space";
    if (has(fault, "saw ','") && !has(line, "[") && !has(line, "{"))
        return "; a decimal point is written '.'";
    if (has(fault, "determine value type"))
        return "; text needs quotes";
    return {};
}

Refusal refusal_for(const toml::parse_error &error, std::string_view text)
{
    constexpr std::string_view preamble = "Error while parsing ";
    std::string_view fault = error.description();
    if (fault.starts_with(preamble))
        fault.remove_prefix(preamble.size());
    const Position position = position_of(error.source());
    return {fmt::format("not valid TOML: {}{}", fault, advice_for(line_of(text, position.line), fault)),
            position};
}

} // namespace

Value parse_toml(std::string_view bytes)
{
    const std::string text = clean_text(bytes) + '\n';
    Converter converter(outline_of(text));
    try {
        return converter.root(toml::parse(text));
    } catch (const toml::parse_error &error) {
        throw refusal_for(error, text);
    }
}

Value parse_document(std::string_view bytes)
{
    Value document = parse_toml(bytes);
    if (document.entries().empty())
        throw Refusal{fmt::format("the file is empty; it should start with `format = {}`", file_format)};
    const Value &format = document["format"];
    if (format.integer() > file_format)
        throw Refusal{
            fmt::format("format {} is newer than this version of DANBI Studio, which reads format {}",
                        format.integer(), file_format),
            format.spelling().position};
    if (!format.is_none() && format.integer() < 1)
        throw Refusal{fmt::format("'format' must be the integer {}", file_format),
                      format.spelling().position};
    return document;
}

} // namespace danbi::graphs
