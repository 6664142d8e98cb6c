// Stages that take time, shared by their graphs, their peers and the check of their results.
#ifndef WORK_H
#define WORK_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

typedef struct workload {
    int64_t rounds; // of a few cycles each, none of which can start before the last has ended
    bool skewed;    // one item in 20 takes 100 times as many
    bool sleeps;    // the three stages sleep for 1, 4 and 2 ms
} workload;

static inline uint64_t work_stage(workload load, int64_t stage, uint64_t x)
{
    if (load.sleeps) {
        const struct timespec time = {0, stage == 0 ? 1000000 : stage == 1 ? 4000000 : 2000000};
        // NOLINTNEXTLINE(modernize-use-nullptr): this is C too
        nanosleep(&time, NULL);
    }
    x += stage + 1;
    const bool is_costly = load.skewed && (x * 0x9e3779b97f4a7c15 >> 32) % 20 == 0;
    for (int64_t left = is_costly ? 100 * load.rounds : load.rounds; left > 0; --left)
        x = (x ^ x >> 29) * 0xbf58476d1ce4e5b9;
    return x;
}

#endif
