// Gathers comments from a tree of values.
#include "graphs/file/comments.h"

namespace danbi::graphs {

bool has_comments(const Value &value)
{
    const Comments &comments = value.spelling().comments;
    return !comments.above.empty() || !comments.beside.empty() || !comments.below.empty();
}

void gather_own_comments(const Value &value, std::vector<std::string> &lines)
{
    const Comments &comments = value.spelling().comments;
    lines.insert(lines.end(), comments.above.begin(), comments.above.end());
    if (!comments.beside.empty())
        lines.push_back(comments.beside);
    lines.insert(lines.end(), comments.below.begin(), comments.below.end());
}

void gather_inner_comments(const Value &value, std::vector<std::string> &lines)
{
    const auto gather = [&](const Value &part) {
        gather_own_comments(part, lines);
        gather_inner_comments(part, lines);
    };
    for (const Value &item : value.items())
        gather(item);
    for (const Entry &entry : value.entries())
        gather(entry.value);
}

Value with_comments_above(const Value &value, const std::vector<std::string> &lines)
{
    if (lines.empty())
        return value;
    Spelling spelling = value.spelling();
    spelling.comments.above.insert(spelling.comments.above.begin(), lines.begin(), lines.end());
    return value.spelled(std::move(spelling));
}

} // namespace danbi::graphs
