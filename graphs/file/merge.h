// Merges two versions of a graph file by their kernels, queues and keys, where Git would go by their lines.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace danbi::graphs {

struct Merged {
    std::string text;                   // It is whole only if there are no conflicts.
    std::vector<std::string> conflicts; // What both have changed, such as "kernel 'low': params: cutoff".
};

// Takes the bytes of each file. If both have moved a card, it stays where `ours` has it.
Merged merge_graph_files(std::string_view base, std::string_view ours, std::string_view theirs);

} // namespace danbi::graphs
