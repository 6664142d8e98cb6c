// Spells values, the same in every locale.
#include "graphs/file/value_text.h"

#include "graphs/file/comments.h"
#include "graphs/model/characters.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace danbi::graphs {

namespace {

constexpr std::size_t indent_step = 4;

void append_escaped(std::string &out, char c)
{
    constexpr std::string_view plain = "\"\\\n\t\r";
    constexpr std::string_view escaped = "\"\\ntr";
    if (const std::size_t found = plain.find(c); found != std::string_view::npos)
        out += {'\\', escaped[found]};
    else if (static_cast<unsigned char>(c) < ' ' || c == 0x7f)
        out += fmt::format("\\u{:04X}", static_cast<int>(c));
    else
        out += c;
}

void append_string(std::string &out, std::string_view text)
{
    out += '"';
    for (const char c : text)
        append_escaped(out, c);
    out += '"';
}

std::string scalar_text(const Value &value)
{
    if (value.is_bool())
        return value.boolean() ? "true" : "false";
    if (!value.is_number())
        return value.string();
    if (!value.spelling().text.empty())
        return value.spelling().text;
    if (value.is_integer())
        return std::to_string(value.integer());
    const std::string text = fmt::format("{}", value.real());
    return std::isfinite(value.real()) && text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::size_t line_start(const std::string &out)
{
    return out.rfind('\n') + 1;
}

// Whether a comment lies so deep inside that only a broken array can show it.
bool has_item_comments(const Value &value)
{
    return std::ranges::any_of(value.entries(),
                               [](const Entry &entry) { return has_item_comments(entry.value); }) ||
           std::ranges::any_of(value.items(), [](const Value &item) {
               std::vector<std::string> lines;
               gather_inner_comments(item, lines);
               return has_comments(item) || !lines.empty();
           });
}

// An inline table has no room for comments on its keys, so they go above it.
void gather_key_comments(const Value &value, std::vector<std::string> &lines)
{
    for (const Entry &entry : value.entries()) {
        gather_own_comments(entry.value, lines);
        gather_key_comments(entry.value, lines);
    }
}

template <class AppendValue>
bool append_table(std::string &out, const Value &table, AppendValue append_value)
{
    const char *separator = "{ ";
    for (const Entry &entry : table.entries()) {
        out += separator + key_text(entry.key) + " = ";
        if (!append_value(entry.value))
            return false;
        separator = ", ";
    }
    out += table.entries().empty() ? "{}" : " }";
    return true;
}

// Numbers fill their lines. Anything else gets a line of its own, so that a change to it merges.
void append_broken_array(std::string &out, const Value &array, std::size_t indent)
{
    const std::string new_line = '\n' + std::string(indent + indent_step, ' ');
    const auto append_comments = [&](const std::vector<std::string> &lines) {
        for (const std::string &line : lines)
            if (!line.empty())
                out += new_line + line;
    };
    out += '[';
    std::size_t room = 0;
    for (const Value &item : array.items()) {
        const Comments &comments = item.spelling().comments;
        std::vector<std::string> above = comments.above;
        gather_key_comments(item, above);
        append_comments(above);
        if (item.is_number()) {
            const std::string text = scalar_text(item);
            if (!above.empty() || text.size() + 2 > room) {
                out += new_line;
                room = line_width + 1 - std::min(indent + indent_step, line_width);
            } else {
                out += ' ';
            }
            out += text;
            room -= std::min(room, text.size() + 2);
        } else {
            out += new_line;
            append_wrapped(out, item, indent + indent_step);
        }
        out += comments.beside.empty() ? "," : ", " + comments.beside;
        append_comments(comments.below);
        if (!item.is_number() || !comments.beside.empty() || !comments.below.empty())
            room = 0;
    }
    out += '\n' + std::string(indent, ' ') + ']';
}

} // namespace

std::string key_text(std::string_view key)
{
    if (!key.empty() && std::ranges::all_of(key, [](char c) { return is_name_character(c) || c == '-'; }))
        return std::string(key);
    std::string quoted;
    append_string(quoted, key);
    return quoted;
}

bool append_flat(std::string &out, const Value &value, std::size_t limit)
{
    if (value.is_table()) {
        append_table(out, value, [&](const Value &each) { return append_flat(out, each, limit); });
    } else if (value.is_array()) {
        out += '[';
        for (const Value &item : value.items()) {
            if (&item != value.items().data())
                out += ", ";
            if (!append_flat(out, item, limit))
                return false;
        }
        out += ']';
    } else if (value.is_string()) {
        append_string(out, value.string());
    } else {
        out += scalar_text(value);
    }
    return out.size() <= limit;
}

void append_wrapped(std::string &out, const Value &value, std::size_t indent)
{
    if (value.is_table()) {
        append_table(out, value, [&](const Value &each) {
            append_wrapped(out, each, indent);
            return true;
        });
    } else if (value.items().empty()) {
        append_flat(out, value);
    } else if (const std::size_t start = out.size();
               !append_flat(out, value, line_start(out) + line_width) || has_item_comments(value)) {
        out.resize(start);
        append_broken_array(out, value, indent);
    }
}

void append_paragraph(std::string &out, std::string_view text)
{
    out += "\"\"\"\n";
    for (std::size_t i = 0; i < text.size(); ++i) {
        const bool is_lone_quote = text[i] == '"' && i + 1 < text.size() && text[i + 1] != '"';
        if (text[i] == '\n' || is_lone_quote)
            out += text[i];
        else
            append_escaped(out, text[i]);
    }
    out += "\"\"\"";
}

} // namespace danbi::graphs
