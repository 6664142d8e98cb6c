// Explains what the reader could not place: unknown keys, and values of the wrong type.
#pragma once

#include "graphs/file/pack.h"

namespace danbi::graphs {

// The problems name no file.
std::vector<Problem> unread_problems(const Graph &graph);
std::vector<Problem> unread_problems(const Pack &pack);

} // namespace danbi::graphs
