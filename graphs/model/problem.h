// Something wrong with a graph, a pack or a file.
#pragma once

#include "graphs/model/graph.h"

#include <functional>
#include <span>

namespace danbi::graphs {

enum class Severity { error, warning };

struct Fix {
    std::string title;                  // for a button: "Make it a feedback queue"
    std::function<void(Graph &)> apply; // finds its element by id, and does nothing if that is gone
};

// A library kernel with the ports `in` and `out`, to be put into a queue whose ends do not fit.
struct Insertion {
    ElementId queue = 0;
    std::string use, type; // "dsp.resample", "f32"
    std::vector<Entry> params;

    // Adds the kernel and a queue to it, and makes `queue` read from it. Returns 0 if that queue is gone.
    ElementId apply(Graph &graph) const;
    Fix fix() const;
};

struct Problem {
    Severity severity = Severity::error;
    std::string message;
    std::string file;  // the graph's path as it was given, or a subgraph's or a manifest's
    Position position; // as last read: edits do not move it

    // Always in the checked graph. For a fault in a subgraph or a pack, it is the kernel that uses it.
    ElementId element = 0; // a top-level element, or 0 for the graph as a whole
    ElementId part = 0;    // the port, parameter, buffer use or field inside it, or 0
    std::string field;     // the key, such as "capacity" or "pop", or empty
    std::string port;      // the name of the kernel's port that it concerns, or empty
    std::optional<Fix> fix;
    std::optional<Insertion> insertion; // also the fix, unless there is a simpler one
    bool is_told_by_program = false;    // the running program prints this warning too
    // An error that only says what is still missing, such as a port's queue or a required value.
    bool is_unfinished = false;
};

// "FILE:LINE:COLUMN: error: MESSAGE", with no newline.
std::string to_string(const Problem &problem);

bool has_errors(std::span<const Problem> problems);

} // namespace danbi::graphs
