// Lays out sections, keys and comments so that reading the text and printing it again changes nothing.
#include "graphs/file/toml_out.h"

#include "graphs/file/comments.h"
#include "graphs/file/value_text.h"

#include <algorithm>
#include <climits>

namespace danbi::graphs {

namespace {

struct Section {
    int line; // where it sorts
    std::string header;
    Value table;
};

bool is_table_list(const Value &value)
{
    return !value.items().empty() && std::ranges::all_of(value.items(), &Value::is_table);
}

// A table that was not read from this file follows the one before it in its list, and [layout] goes last.
std::vector<Section> sections_of(const Value &document)
{
    std::vector<Section> sections;
    int line = 0;
    for (const auto &[key, value] : document.entries()) {
        if (const int read_at = value.spelling().position.line)
            line = read_at;
        else if (key == "layout")
            line = INT_MAX;

        if (value.is_table())
            sections.push_back({line, '[' + key_text(key) + ']', value});
        if (!is_table_list(value))
            continue;
        std::vector<std::string> list_comments;
        gather_own_comments(value, list_comments);
        for (const Value &table : value.items()) {
            line = std::max(line, table.spelling().position.line);
            sections.push_back(
                {line, "[[" + key_text(key) + "]]", with_comments_above(table, list_comments)});
            list_comments.clear();
        }
    }
    std::ranges::stable_sort(sections, {}, &Section::line);
    return sections;
}

bool has_key_comments(const Value &table)
{
    return std::ranges::any_of(table.entries(), [](const Entry &entry) {
        return has_comments(entry.value) || has_key_comments(entry.value);
    });
}

// Whether a table must be written as `key.a = 1` lines, and not in braces.
bool needs_dotted_keys(const std::string &key, const Value &table)
{
    std::string line = key + " = ";
    return has_key_comments(table) ||
           (key == "params" && table.entries().size() > 1 && !append_flat(line, table, line_width));
}

class Printer {
public:
    std::string print(const Value &document)
    {
        comment_lines(document.spelling().comments.above);
        for (const auto &[key, value] : document.entries())
            if (!value.is_table() && !is_table_list(value))
                entry(key_text(key), value);
        for (const Section &each : sections_of(document))
            section(each);
        blank_line();
        comment_lines(document.spelling().comments.below);
        if (out_.ends_with("\n\n"))
            out_.pop_back();
        return std::move(out_);
    }

private:
    void blank_line()
    {
        if (!out_.empty() && !out_.ends_with("\n\n"))
            out_ += '\n';
    }

    void comment_lines(const std::vector<std::string> &lines)
    {
        // Without this, the first paragraph would be read back as hanging under the line before it.
        if (std::ranges::count(lines, ""))
            blank_line();
        for (const std::string &line : lines) {
            if (line.empty())
                blank_line();
            else
                out_ += line + '\n';
        }
    }

    void end_statement(const Comments &comments)
    {
        out_ += comments.beside.empty() ? "\n" : ' ' + comments.beside + '\n';
        if (!comments.below.empty()) {
            comment_lines(comments.below);
            blank_line();
        }
    }

    void section(const Section &section)
    {
        const Comments &comments = section.table.spelling().comments;
        blank_line();
        comment_lines(comments.above);
        out_ += section.header;
        end_statement(comments);
        for (const auto &[key, value] : section.table.entries()) {
            entry(key_text(key), value);
            // Git merges changes to two lines only if an unchanged one lies between them.
            if (section.header == "[layout]")
                blank_line();
        }
    }

    void entry(const std::string &key, const Value &value)
    {
        if (needs_dotted_keys(key, value)) {
            std::vector<std::string> table_comments;
            gather_own_comments(value, table_comments);
            for (const Entry &inner : value.entries()) {
                entry(key + '.' + key_text(inner.key), with_comments_above(inner.value, table_comments));
                table_comments.clear();
            }
            return;
        }
        comment_lines(value.spelling().comments.above);
        out_ += key + " = ";
        if (value.is_string() && value.string().find('\n') != std::string::npos)
            append_paragraph(out_, value.string());
        else
            append_wrapped(out_, value);
        end_statement(value.spelling().comments);
    }

    std::string out_;
};

} // namespace

std::string print_toml(const Value &document)
{
    return Printer().print(document);
}

} // namespace danbi::graphs
