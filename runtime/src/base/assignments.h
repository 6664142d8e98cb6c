// Spells lists of NAME=VALUE on one line, for the protocol's `set` and for files of changes. The tools and
// the running program both compile this file.
#pragma once

#include "param_value.h"

#include <vector>

namespace danbi::param_value {

struct Assignment {
    std::string name, value;

    bool operator==(const Assignment &) const = default;
};

// Splits one argument of a command at its first '='. Throws Fault, whose text stands by itself.
inline Assignment assignment_in(std::string_view argument)
{
    const std::size_t equals = argument.find('=');
    if (equals == argument.npos || equals == 0 || argument.find_first_of(" \t\r\n") < equals)
        throw Fault("expected NAME=VALUE, not '" + std::string(argument.substr(0, 80)) + "'");
    return {std::string(argument.substr(0, equals)), std::string(argument.substr(equals + 1))};
}

// A value with a blank, a quote or a '#' goes in double quotes, where \" \\ \n and \r are escapes.
inline std::string assignment_text(std::string_view name, std::string_view value)
{
    std::string text = std::string(name) + '=';
    if (value.find_first_of(" \t\r\n\"#") == value.npos)
        return text.append(value);
    text += '"';
    for (const char each : value) {
        if (each == '"' || each == '\\' || each == '\n' || each == '\r')
            text += '\\';
        text += each == '\n' ? 'n' : each == '\r' ? 'r' : each;
    }
    return text + '"';
}

// Reads what assignment_text has written, with blanks between. A word that starts with '#' ends the line.
// Throws Fault, whose text stands by itself.
inline std::vector<Assignment> split_assignments(std::string_view line)
{
    std::vector<Assignment> list;
    while (!(line = trimmed(line)).empty() && line.front() != '#') {
        const std::string_view word = line.substr(0, line.find_first_of(" \t"));
        auto &[name, value] = list.emplace_back(assignment_in(word));
        std::size_t place = word.size();
        if (value.starts_with('"')) {
            value.clear();
            for (place = name.size() + 2; place < line.size() && line[place] != '"'; ++place) {
                const bool is_escape = line[place] == '\\' && place + 1 < line.size();
                const char each = line[place += is_escape ? 1 : 0];
                value += is_escape && each == 'n' ? '\n' : is_escape && each == 'r' ? '\r' : each;
            }
            if (place++ == line.size())
                throw Fault("the value of '" + name + "' lacks its closing quote");
        }
        line.remove_prefix(place);
    }
    return list;
}

} // namespace danbi::param_value
