// The way through a graph on which an item takes longest from a source to a sink.
#pragma once

#include <string>
#include <vector>

namespace danbi::runtime {

class RunGraph;
struct Stats;

struct CriticalPath {
    // An item takes this long, on average, from entering a queue until its reader has dealt with it.
    struct Step {
        std::string from, to;
        double seconds = 0;
    };

    double seconds() const;
    const Step &slowest() const;
    std::string source() const;
    std::string sink() const;
    std::string text() const; // "about 12 ms from read to write, 81% of it at sort.in"

    std::vector<Step> steps; // There are none if the run is too short to tell, and nothing else may be asked.
};

std::string json_of(const CriticalPath &path);

// `span` is a part of the run, and `whole` the run until the end of that part.
CriticalPath find_critical_path(const RunGraph &graph, const Stats &span, const Stats &whole);

} // namespace danbi::runtime
