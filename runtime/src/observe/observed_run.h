// What the protocol's server needs of the engine that runs the graph.
#pragma once

#include "base/stats.h"
#include "execution/call_log.h"

#include <functional>

namespace danbi::runtime {

class LiveParams;
class Run;
class Stepper;

// A call's start is measured from the run's first firing.
using TakeCall = std::function<void(std::size_t thread, const Call &)>;

class ObservedRun {
public:
    virtual Run &run() = 0;
    virtual Stepper &stepper() = 0;

    // The whole graph also has the queues of other processes, as they last reported them.
    virtual const Run &whole_graph() const = 0;

    virtual Stats stats(bool final) = 0;
    virtual std::vector<std::string> thread_names() const = 0;
    virtual std::vector<int> processes_to_debug() const = 0; // There are none without --debug.

    // Hands over the calls that were logged since the last time, and returns how many did not fit the log.
    virtual std::uint64_t drain_calls(bool wants_more, const TakeCall &take) = 0;

    // Ends the sources, a pause and the breakpoints, so that the graph drains.
    virtual void stop() = 0;

    LiveParams *live_params = nullptr; // It is null in a run that no wiring has described.

protected:
    ~ObservedRun() = default;
};

} // namespace danbi::runtime
