// Finds the name that a misspelt one stands for. The tools and the running program both compile this file.
#pragma once

#include "param_value.h"

#include <algorithm>
#include <vector>

namespace danbi::spelling {

// Counts edits of one character, where swapping two neighbours counts as one.
inline std::size_t edit_distance(std::string_view a, std::string_view b)
{
    std::vector<std::size_t> older(b.size() + 1), last(b.size() + 1), row(b.size() + 1);
    for (std::size_t j = 0; j <= b.size(); ++j)
        row[j] = j;
    for (std::size_t i = 1; i <= a.size(); ++i) {
        older.swap(last);
        last.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], older[j - 2] + 1);
        }
    }
    return row.back();
}

// Gives the candidate that `name` is most likely a slip for, or nothing if none is close.
inline std::string nearest_name(std::string_view name, const std::vector<std::string_view> &candidates)
{
    const std::string lower = param_value::lower_case(name);
    std::string_view nearest;
    std::size_t too_far = (name.size() + 2) / 3 + 1;
    for (const std::string_view candidate : candidates) {
        if (std::max(name.size(), candidate.size()) - std::min(name.size(), candidate.size()) >= too_far)
            continue;
        const std::size_t distance = edit_distance(lower, param_value::lower_case(candidate));
        if (distance < too_far && distance < name.size()) {
            too_far = distance;
            nearest = candidate;
        }
    }
    return std::string(nearest);
}

} // namespace danbi::spelling
