// Keeps a run from hanging: looks at all kernels, and grows a queue, ends a dry cycle or reports a deadlock.
// The supervisor calls it every few milliseconds, and the last worker to run out of work calls it at once.
#pragma once

#include "liveness/diagnosis.h"

#include <map>

namespace danbi::runtime {

class Pokes;

class Reviewer {
public:
    explicit Reviewer(Run &run) : run_(run) {}

    // The supervisor's call. Also recalls spans and announces work that a busy worker has not.
    Standings tick();

    void review_at_rest();

    // Warns of each grown queue whose size has stood for this long.
    void warn_of_growth(Nanos settled_for);

    std::uint64_t knots_undone() const { return knots_undone_.load(); }

private:
    struct Growth {
        std::uint64_t first_capacity;
        Nanos last_at;
    };

    Standings review(bool ticking);
    Standings survey(bool ticking, Pokes &pokes);
    void confirm_and_treat(const Diagnosis &suspected, const Standings &rough, Pokes &pokes);
    bool grow(const Knot &knot, Pokes &pokes);
    static std::uint64_t next_capacity(const Knot &knot);

    Run &run_;
    std::atomic<std::uint64_t> knots_undone_{0};
    Lock lock_;
    Nanos hopeless_since_ = 0;
    std::map<std::size_t, Growth> unreported_growth_; // by queue
};

} // namespace danbi::runtime
