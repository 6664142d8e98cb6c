// How one worker's policy tells another that it has news.
//
// Sequentially consistent: a poster counts up and then reads how the worker waits, a worker says how it
// waits and then reads the count, and one must see the other.
#pragma once

#include "base/waiting.h"

namespace danbi::runtime {

class WorkerPool;

class Notifier {
public:
    void post(WorkerPool &pool);

    // The rest is for the worker itself.
    void mark_as_read() { read_ = count_.load(); }
    bool has_news() const { return count_.load() != read_; }
    bool wait(Nanos spinning, Nanos patience); // false if none came
    void sleep_with(WorkerPool &pool);         // until there is a notice, or work for anyone

private:
    enum class Posture { awake, waiting, asleep };

    alignas(cache_line) std::atomic<std::uint32_t> count_{0};
    std::atomic<Posture> posture_{Posture::awake};
    std::uint32_t read_ = 0;
};

} // namespace danbi::runtime
