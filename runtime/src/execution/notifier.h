// How one worker's policy tells another that it has news.
//
// The atomics are sequentially consistent: a poster counts up and then reads how the worker waits, a worker
// says how it waits and then reads the count, and one must see the other.
#pragma once

#include "base/waiting.h"

namespace danbi::runtime {

class WorkerPool;
struct Neighbourhood;

class Notifier {
public:
    void post(WorkerPool &pool);

    // Only the worker itself calls the rest.
    void mark_as_read() { read_ = count_.load(); }
    bool has_news() const { return count_.load() != read_; }
    bool wait(Nanos spinning, Nanos patience); // This returns false if no notice came.
    // This returns on a notice, or when the pool has work.
    void sleep_with(WorkerPool &pool, Neighbourhood &home);

private:
    enum class State { awake, waiting, asleep };

    alignas(cache_line) std::atomic<std::uint32_t> count_{0};
    std::atomic<State> state_{State::awake};
    std::uint32_t read_ = 0;
};

} // namespace danbi::runtime
