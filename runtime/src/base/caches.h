// One core's data caches: their sizes in bytes, and fetching into them.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <cstdint>

namespace danbi::runtime {

// A worker's share of each level. The defaults are those of a core that has its caches to itself.
struct Caches {
    // The sizes are clamped, since some systems report nothing and some a cache that many cores share.
    std::uint64_t first = std::clamp(sysconf(_SC_LEVEL1_DCACHE_SIZE), 32L << 10, 64L << 10);
    std::uint64_t second = std::clamp(sysconf(_SC_LEVEL2_CACHE_SIZE), 256L << 10, 1L << 20);
    std::uint64_t third = 32 * second;
};

inline void fetch_for_writing(const void *line)
{
// The builtin emits this instruction only with a compiler flag, although every CPU accepts it.
#ifdef __x86_64__
    asm volatile("prefetchw (%0)" : : "r"(line));
#else
    __builtin_prefetch(line, 1);
#endif
}

} // namespace danbi::runtime
