// The graph on which the editor is timed, and counters for a run of it.
#pragma once

#include "app/services/launch/run_stats.h"

namespace danbi::graphs {
struct Graph;
}

namespace danbi::bench {

// 1,000 kernels in 40 rows, named k0 to k999. Each row is a pipeline with a feedback queue, a queue that
// skips cards, and ticket links. A buffer of `buffer_values` is read by k1.
std::string large_graph_text(bool with_layout, int buffer_values);

// The counters after this many samples; every figure changes from one to the next.
launch::RunStats sample_of(const graphs::Graph &graph, int tick);

} // namespace danbi::bench
