// Problems as compilers print them.
#include "graphs/model/problem.h"

#include <algorithm>

namespace danbi::graphs {

std::string to_string(const Problem &problem)
{
    std::string place = problem.file;
    if (problem.position.line)
        place += ':' + std::to_string(problem.position.line) + ':' + std::to_string(problem.position.column);
    if (!place.empty())
        place += ": ";

    // A message quotes the user's text, which must not break the line or steer a terminal.
    std::string line =
        place + (problem.severity == Severity::error ? "error: " : "warning: ") + problem.message;
    std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
    return line;
}

bool has_errors(std::span<const Problem> problems)
{
    return std::ranges::any_of(problems,
                               [](const Problem &each) { return each.severity == Severity::error; });
}

} // namespace danbi::graphs
