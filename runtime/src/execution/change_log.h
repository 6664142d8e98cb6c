// Changes that have taken effect, and that some thread has yet to pass on. Any thread may call it.
#pragma once

#include "base/waiting.h"
#include "execution/live_values.h"

namespace danbi::runtime {

class ChangeLog {
public:
    void add(AppliedChange change)
    {
        const LockGuard hold(lock_);
        changes_.push_back(std::move(change));
    }

    std::vector<AppliedChange> take()
    {
        const LockGuard hold(lock_);
        return std::exchange(changes_, {});
    }

private:
    Lock lock_{Lock::Level::leaf};
    std::vector<AppliedChange> changes_ DANBI_GUARDED_BY(lock_);
};

} // namespace danbi::runtime
