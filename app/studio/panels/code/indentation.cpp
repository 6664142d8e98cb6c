// Reads backwards from the line, so that a fault further up in the file does not mislead it.
#include "app/studio/panels/code/indentation.h"

#include <algorithm>
#include <cctype>

namespace danbi::studio {
namespace {

// Each function here takes the code up to a place, and most give the code up to an earlier one.
using Code = std::string_view;

constexpr Code blanks = " \t\r\n";

Code trimmed(Code code)
{
    return code.substr(0, code.find_last_not_of(blanks) + 1);
}

Code last_line(Code code)
{
    return code.substr(code.find_last_of("\r\n") + 1);
}

int width_of(Code text)
{
    int width = 0;
    for (const char each : text)
        width += each == '\t' ? indent_width - width % indent_width : 1;
    return width;
}

int last_indent(Code code)
{
    const Code line = last_line(code);
    return width_of(line.substr(0, line.find_first_not_of(blanks)));
}

Code last_word(Code code)
{
    code = trimmed(code);
    const auto is_in_word = [](unsigned char each) { return std::isalnum(each) || each == '_'; };
    return code.substr(code.rend() - std::find_if_not(code.rbegin(), code.rend(), is_in_word));
}

// The result ends with the innermost bracket that is still open, or is empty.
Code up_to_open_bracket(Code code)
{
    for (int depth = 0; !code.empty(); code.remove_suffix(1)) {
        if (Code(")]}").find(code.back()) != Code::npos)
            ++depth;
        else if (Code("([{").find(code.back()) != Code::npos && depth-- == 0)
            break;
    }
    return code;
}

// `code` ends with a bracket. The result ends before the one that opens its pair.
Code before_brackets(Code code)
{
    if (code.back() != '(' && code.back() != '{')
        code = up_to_open_bracket(code.substr(0, code.size() - 1));
    return code.substr(0, code.size() - !code.empty());
}

bool ends_with_label(Code code)
{
    const Code line = last_line(code);
    const Code words = line.substr(std::min(line.find_first_not_of(blanks), line.size()));
    return words.ends_with(':') && (words.starts_with("case ") || words.find_first_of(blanks) == Code::npos);
}

// Gives the indent of the line on which the unfinished statement at the end of `code` begins.
int statement_indent(Code code)
{
    const Code whole = code;
    int indent = last_indent(code);
    while (!(code = trimmed(code)).empty()) {
        const Code rest = whole.substr(std::min(whole.find_first_not_of(blanks, code.size()), whole.size()));
        const bool ends_another = Code(";{}").find(code.back()) != Code::npos || ends_with_label(code);
        if (ends_another && last_word(rest.substr(0, rest.find_first_of(" \t\r\n{"))) != "else")
            break;
        indent = last_indent(code);
        // Each round searches its line, so a long table on one line must not take one for each character.
        code = code.ends_with(')') || code.ends_with('}')
                   ? before_brackets(code)
                   : code.substr(0, code.substr(0, code.size() - 1).find_last_of(";{}):\r\n") + 1);
    }
    return indent;
}

// Gives the indent of what the end of `code` belongs to, though its parentheses may have been wrapped.
int heading_indent(Code code)
{
    const Code line = trimmed(code);
    const bool has_own_line = line.size() <= code.size() - last_line(code).size();
    return last_indent(has_own_line ? code : line.ends_with(')') ? before_brackets(line) : line);
}

bool ends_with_heading(Code code)
{
    if (!code.ends_with(')'))
        return last_word(code) == "else" || last_word(code) == "do";
    const Code word = last_word(before_brackets(code));
    return word == "if" || word == "for" || word == "while" || word == "switch";
}

} // namespace

int indent_after(std::string_view code, char first)
{
    const Code open = up_to_open_bracket(code), before = trimmed(code);
    if (before.empty())
        return 0;
    if (open.ends_with('(') || open.ends_with('['))
        return open.size() == before.size() ? last_indent(open) + indent_width : width_of(last_line(open));
    if (first == '}')
        return open.empty() ? 0 : heading_indent(before_brackets(open));

    const int step = first == '{' ? 0 : indent_width;
    if (before.ends_with('{'))
        return heading_indent(before_brackets(before)) + indent_width;
    if (ends_with_heading(before))
        return heading_indent(before) + step;
    if (ends_with_label(before))
        return last_indent(before) + step;
    if (before.ends_with(','))
        return last_indent(before);
    const Code statement = trimmed(before.substr(0, before.size() - before.ends_with(';')));
    if (statement.ends_with('}'))
        return statement_indent(before_brackets(statement));
    // Outside a function, an unfinished line is mostly the heading of one.
    return statement_indent(statement) + (before.ends_with(';') || open.empty() ? 0 : step);
}

} // namespace danbi::studio
