// Rewrites a graph's file or a manifest in the present format.
#pragma once

#include "graphs/model/problem.h"

#include <filesystem>

namespace danbi::graphs {

struct Upgrade {
    bool is_changed = false;
    std::optional<Problem> problem; // why the file was left as it is
};

// A file that is in the present format already is not touched.
Upgrade upgrade_file(const std::filesystem::path &path);

} // namespace danbi::graphs
