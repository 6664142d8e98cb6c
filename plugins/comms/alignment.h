// Compares received bits with the sent ones, and finds the delay between them. Received bit i is compared
// with sent bit i - delay.
#pragma once

#include "history.h"

#include <math.h>

enum { WINDOW = 1024 }; // So many received bits decide on a delay.

typedef struct {
    history sent, received;
    int64_t oldest; // Sent bits before this one may be gone.
} bit_streams;

typedef struct {
    int64_t bits, errors;
} tally;

// Compares the received bits from `from` to before `to`, as far as they have a sent bit of at least `oldest`.
static inline tally compare_from(const bit_streams *self, int64_t from, int64_t to, int64_t delay,
                                 int64_t oldest)
{
    const int64_t sent_end = (int64_t)self->sent.end;
    from = from > oldest + delay ? from : oldest + delay;
    to = to < sent_end + delay ? to : sent_end + delay;
    if (to <= from)
        return (tally){0};
    const uint8_t *sent = history_at(&self->sent, from - delay),
                  *received = history_at(&self->received, from);
    uint16_t errors = 0; // No caller compares more than a window.
    for (int64_t i = 0; i < to - from; ++i)
        errors += (uint8_t)(sent[i] ^ received[i]);
    return (tally){to - from, errors};
}

static inline tally compare(const bit_streams *self, int64_t from, int64_t to, int64_t delay)
{
    return compare_from(self, from, to, delay, self->oldest);
}

static inline int64_t agreement(tally found)
{
    return found.bits - 2 * found.errors;
}

// Whether the bits agree by six deviations more than unrelated ones would, which chance does once in 1e9.
static inline bool is_match(tally found)
{
    return found.bits > 0 && (double)agreement(found) >= 6 * sqrt((double)found.bits);
}

// Whether chance cannot explain that another delay has so few errors on the same bits.
static inline bool is_clearly_better(int64_t other_errors, int64_t errors)
{
    return (double)(errors - other_errors) > 5.5 * sqrt(fmin((double)(errors + other_errors), WINDOW / 2.0));
}

typedef struct {
    int64_t delay;
    tally best, rival; // at that delay, and at the next best
} fit;

// Finds the delay within `reach` of this one at which the bits agree best, and of equals the nearest.
static inline fit best_fit(const bit_streams *self, int64_t from, int64_t to, int64_t delay, int64_t reach)
{
    fit result = {.delay = delay, .best = compare(self, from, to, delay)};
    for (int64_t i = 1; i <= 2 * reach; ++i) {
        const int64_t tried = delay + (i % 2 ? (i + 1) / 2 : -i / 2);
        const tally found = compare(self, from, to, tried);
        if (agreement(found) > agreement(result.best))
            result = (fit){tried, found, result.best};
        else if (agreement(found) > agreement(result.rival))
            result.rival = found;
    }
    return result;
}

// Bits that repeat, as those of a lead-in do, fit several delays.
static inline bool is_ambiguous(fit found)
{
    return is_match(found.rival) && !is_clearly_better(found.best.errors, found.rival.errors);
}

// Gives the received bit from which the delay `after` fits better than `before`.
static inline int64_t place_of_slip(const bit_streams *self, int64_t from, int64_t to, int64_t before,
                                    int64_t after)
{
    int64_t place = from, lead = 0, greatest = 0;
    for (int64_t i = from; i < to; ++i) {
        lead += agreement(compare(self, i, i + 1, before)) - agreement(compare(self, i, i + 1, after));
        place = lead > greatest ? i + 1 : place;
        greatest = lead > greatest ? lead : greatest;
    }
    return place;
}
