// Tells a graph that is only unfinished from one that is wrong. Neither can run.
#pragma once

#include "graphs/model/problem.h"

#include <QString>

namespace danbi::studio {

// Whether there are errors, and each of them only says what is still missing.
bool is_only_unfinished(std::span<const graphs::Problem> problems);

// A sentence or two for a graph with errors, which name the first step of an unfinished one.
QString why_it_cannot_run(std::span<const graphs::Problem> problems);

} // namespace danbi::studio
