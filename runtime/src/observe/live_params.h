// What the protocol and the statistics need of whoever knows a run's live parameters by name.
#pragma once

#include "base/assignments.h"
#include "base/stats.h"

#include <danbi/tunables.h>

namespace danbi::runtime {

using param_value::Assignment;

// Only the supervisor's thread calls this.
class LiveParams {
public:
    struct Entry {
        const danbi_tunable *tunable;
        std::optional<std::string> value; // It is absent until its kernel is settled, and if it is huge.
        const char *note;                 // or null
    };

    virtual std::vector<Entry> list() const = 0;

    // Changes all of them together, or throws Error and changes none.
    virtual void set(const std::vector<Assignment> &assignments) = 0;

    // Gives the names whose values have changed since the last call, by set() or by a replay.
    virtual std::vector<Assignment> take_news() = 0;

    // Moves the centre frequencies of the queues to where the changes have put them.
    virtual void add_to(Stats &stats) const = 0;

protected:
    ~LiveParams() = default;
};

} // namespace danbi::runtime
