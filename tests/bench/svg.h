// What the plots share.
#pragma once

#include <fmt/core.h>

#include <string>

namespace danbi::bench {

inline std::string svg(int width, int height, const std::string &contents)
{
    return fmt::format(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\" "
        "font-family=\"sans-serif\" font-size=\"12\" fill=\"#222\">\n<rect width=\"{0}\" height=\"{1}\" "
        "fill=\"#fff\"/>\n{2}</svg>\n",
        width, height, contents);
}

inline std::string label(double x, int y, const std::string &words, const std::string &attributes = "")
{
    std::string text;
    for (const char each : words)
        text += each == '<' ? "&lt;" : each == '&' ? "&amp;" : std::string(1, each);
    return fmt::format("<text x=\"{:.0f}\" y=\"{}\" {}>{}</text>\n", x, y, attributes, text);
}

} // namespace danbi::bench
