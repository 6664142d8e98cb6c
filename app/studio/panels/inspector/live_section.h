// The figures of the selected kernel or queue, at the foot of the inspector.
#pragma once

#include <string>

namespace danbi::graphs {
struct Interface;
struct Kernel;
struct Queue;
} // namespace danbi::graphs

namespace danbi::studio {

class Form;
class LiveRun;

// `scope` is empty in the graph that runs, and such as "band" in a subgraph of it.
// Each returns false, and adds no row, if the run knows nothing of the element.
bool describe_live_kernel(Form &form, const LiveRun &run, const std::string &scope,
                          const graphs::Kernel &kernel, const graphs::Interface &interface,
                          bool has_room_for_plot);
bool describe_live_queue(Form &form, const LiveRun &run, const std::string &scope,
                         const graphs::Queue &queue);

} // namespace danbi::studio
