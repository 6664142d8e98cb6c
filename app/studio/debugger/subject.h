// Which kernel or queue of the run an element of a diagram stands for.
#pragma once

#include "app/studio/document/change.h"

#include <string>

namespace danbi::graphs {
struct Plan;
}

namespace danbi::studio {

struct Diagram;
struct Edge;

struct Subject {
    enum class Kind { nothing, kernel, queue };

    Kind kind = Kind::nothing;
    std::string name; // the run's: "band/low", or "band/low.in" for the queue that feeds that input

    bool is_kernel() const { return kind == Kind::kernel; }
    bool is_queue() const { return kind == Kind::queue; }
    explicit operator bool() const { return kind != Kind::nothing; }
};

// `scope` names the subgraph that the diagram shows. A subgraph's card stands for nothing.
Subject subject_of(const graphs::Plan &plan, const std::string &scope, const Diagram &diagram, ElementId id);

// The card of the kernel, or of the subgraph that holds it. 0 if it is outside the scope.
ElementId card_of(const std::string &scope, const Diagram &diagram, std::string_view kernel);

// A line that the queue into `input` runs along. Null if there is none in the scope.
const Edge *line_of(const graphs::Plan &plan, const std::string &scope, const Diagram &diagram,
                    std::string_view input);

} // namespace danbi::studio
