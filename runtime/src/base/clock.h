// The clocks that the runtime reads.
#pragma once

#include <cstdint>
#include <ctime>

namespace danbi::runtime {

using Nanos = std::int64_t;

constexpr Nanos microsecond = 1'000;
constexpr Nanos millisecond = 1'000'000;
constexpr Nanos second = 1'000'000'000;

inline Nanos read_clock(clockid_t clock)
{
    timespec time{};
    clock_gettime(clock, &time);
    return time.tv_sec * second + time.tv_nsec;
}

inline Nanos now()
{
    return read_clock(CLOCK_MONOTONIC);
}

// This clock stands still while the calling thread has no core.
inline Nanos thread_time()
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

constexpr double to_seconds(Nanos time)
{
    return static_cast<double>(time) / second;
}

} // namespace danbi::runtime
