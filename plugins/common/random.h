// Random bits that any worker can compute for any place in a stream.
#pragma once

#include <stdint.h>

// Number `index` of the SplitMix64 sequence that starts at `seed`.
static inline uint64_t random_bits(uint64_t seed, uint64_t index)
{
    uint64_t bits = seed + (index + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}
