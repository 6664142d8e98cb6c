// The units that a thread has given something to do, and has not yet scheduled on their worker pools.
//
// Scheduling costs a shared cache line and perhaps a system call, so it is put off until the locks are free,
// unless the list fills. It is not done at all when the worker is about to run those units itself.
#pragma once

#include "queues/waker.h"

#include <vector>

namespace danbi::runtime {

class Unit;
class WorkerPool;
struct Neighbourhood;

class WakeList final : public Waker {
public:
    void add(const Kernel &kernel) override;
    void add(Unit &unit);
    void flush();

    bool empty() const { return units_.empty(); }
    bool remove(const Unit &unit); // This returns whether the unit was listed.
    Unit &take_oldest();

    // If this is set, every unit that is added is noted there too, for a policy that keeps lists of work.
    std::vector<Unit *> *record = nullptr;

    // A worker's list wakes its neighbours first, for the units of their pool.
    const WorkerPool *pool = nullptr;
    const Neighbourhood *home = nullptr;

private:
    std::vector<Unit *> units_;
};

} // namespace danbi::runtime
