#include "app/services/debug_client/lines/line_map.h"

#include "app/services/debug_client/parsing.h"

#include <algorithm>
#include <span>

namespace danbi::debug_client {
namespace {

using TextLines = std::span<const std::string_view>;

// A line that is only indented anew stays the same line.
std::vector<std::string_view> trimmed_lines(std::string_view text)
{
    std::vector<std::string_view> lines;
    for (;;) {
        const std::size_t end = text.find_first_of("\r\n");
        lines.push_back(trimmed(text.substr(0, end)));
        if (end == std::string_view::npos)
            return lines;
        text.remove_prefix(end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
    }
}

// Gives the pairs of indices of a longest common subsequence, or none where that would take too long.
std::vector<std::pair<std::size_t, std::size_t>> common_lines(TextLines before, TextLines after)
{
    constexpr std::size_t most_cells = 4'000'000;
    const std::size_t width = after.size() + 1;
    std::vector<std::pair<std::size_t, std::size_t>> pairs;
    if ((before.size() + 1) * width > most_cells)
        return pairs;
    std::vector<int> lengths((before.size() + 1) * width);
    const auto length = [&](std::size_t i, std::size_t j) -> int & { return lengths[i * width + j]; };
    for (std::size_t i = before.size(); i-- > 0;)
        for (std::size_t j = after.size(); j-- > 0;)
            length(i, j) = before[i] == after[j] ? length(i + 1, j + 1) + 1
                                                 : std::max(length(i + 1, j), length(i, j + 1));
    for (std::size_t i = 0, j = 0; i < before.size() && j < after.size();) {
        if (before[i] == after[j])
            pairs.emplace_back(i++, j++);
        else
            ++(length(i + 1, j) >= length(i, j + 1) ? i : j);
    }
    return pairs;
}

} // namespace

LineMap::LineMap(std::string_view before, std::string_view after)
{
    const std::vector<std::string_view> from = trimmed_lines(before), to = trimmed_lines(after);
    const std::size_t head = std::ranges::mismatch(from, to).in1 - from.begin();
    const std::size_t tail =
        std::mismatch(from.rbegin(), from.rend() - head, to.rbegin(), to.rend() - head).first - from.rbegin();
    const auto middle = [&](TextLines lines) { return lines.subspan(head, lines.size() - head - tail); };

    // Each call maps the lines up to a pair that is the same, and those that were changed on the way.
    std::size_t next = 0;
    const auto map_until = [&](std::size_t i, std::size_t j) {
        const std::size_t last = j > next ? j - 1 : std::min(j, to.size() - 1);
        for (std::size_t place = next; lines_.size() < i; ++place)
            lines_.push_back(static_cast<int>(std::min(place, last)) + 1);
        next = j;
    };
    map_until(head, head);
    for (const auto &[i, j] : common_lines(middle(from), middle(to))) {
        map_until(head + i, head + j);
        map_until(head + i + 1, head + j + 1);
    }
    map_until(from.size() - tail, to.size() - tail);
    map_until(from.size(), to.size());
}

int LineMap::follow(int line) const
{
    return lines_[std::clamp<std::size_t>(std::max(line, 1), 1, lines_.size()) - 1];
}

} // namespace danbi::debug_client
