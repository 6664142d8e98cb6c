// Users' text and numbers as C, and the lines that generated files are made of.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace danbi::codegen {

// A string literal, quotes included, that gives back exactly these bytes. Also safe inside a // comment.
std::string c_string(std::string_view text);

std::string c_integer(std::int64_t value);
std::string c_double(double value);
std::string c_float(float value);

// Breaks long lines of statements, at the blanks that lie least deep in their brackets.
std::string wrapped_statements(std::string_view lines);

// Text that grows by formatted lines.
class Lines {
public:
    template <class... Arguments>
    void add(fmt::format_string<Arguments...> format, Arguments &&...arguments)
    {
        text_ += fmt::format(format, std::forward<Arguments>(arguments)...);
        text_ += '\n';
    }

    void append(std::string_view lines) { text_ += lines; }

    // One empty line, unless there is one already or a block has just opened.
    void gap();

    const std::string &text() const { return text_; }

private:
    std::string text_;
};

} // namespace danbi::codegen
