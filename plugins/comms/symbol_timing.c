// comms.symbol_timing: Gardner's detector. Halfway between two symbols that differ, a signal that is sampled
// on time crosses their mean, so what is found there tells early from late, at any phase of the carrier.
#include "comms_symbol_timing.gen.h"

typedef comms_symbol_timing_in_item item;

#include "history.h"
#include "interpolator.h"
#include "loop.h"

typedef struct {
    loop_filter filter;
    double power;
    uint64_t place, step; // of the next symbol, and from the last one to it
    point last;
} symbol_clock;

typedef struct {
    interpolator between;
    symbol_clock clock;
    history samples;
    uint64_t start; // the sample from which places count
    uint64_t unusable;
    bool has_samples;
} timing;

// The clock's place stays this far from the start, which leaves room for the sample halfway back.
static uint64_t margin_of(const comms_symbol_timing_kernel *k)
{
    return (uint64_t)ceil(k->params.samples_per_symbol);
}

danbi_status comms_symbol_timing_change(const comms_symbol_timing_kernel *k,
                                        const comms_symbol_timing_kernel *old)
{
    timing *self = old->state;
    loop_tune(&self->clock.filter, k->params.bandwidth, k->params.damping, 1e-6 * k->params.max_clock_offset);
    return DANBI_OK;
}

danbi_status comms_symbol_timing_init(comms_symbol_timing_kernel *k)
{
    timing *self = k->state = calloc(1, sizeof *self);
    if (!self)
        return danbi_fail(k, "out of memory");
    self->samples.item_size = sizeof(item);
    self->clock.place = margin_of(k) << 32;
    if (!history_add(&self->samples, NULL, BEHIND + margin_of(k))) {
        free(self);
        return danbi_fail(k, "out of memory");
    }
    interpolator_init(&self->between);
    return comms_symbol_timing_change(k, k);
}

// Pushes all symbols whose windows are there.
static bool give(const comms_symbol_timing_kernel *k, timing *self)
{
    if (self->samples.end < self->start + TAPS)
        return true;
    const size_t held = self->samples.end - self->start;
    const item *samples = history_at(&self->samples, self->start);
    item *out = danbi_scratch(k, held * sizeof *out, NULL); // A step is at least one sample.
    const double period = k->params.samples_per_symbol * ONE_SAMPLE;
    symbol_clock clock = self->clock;
    size_t count = 0;
    for (; (clock.place >> 32) + TAPS <= held; clock.place += clock.step) {
        const item symbol = interpolate(&self->between, samples, clock.place);
        const item halfway = interpolate(&self->between, samples, clock.place - clock.step / 2);
        const double error = __real__ turned_back(clock.last - symbol, halfway) * per_power(clock.power);
        const double correction = loop_advance(&clock.filter, limited(error, 4));
        clock.step = (int64_t)(period + period * limited(correction, 0.5));
        clock.power = follow_power(clock.power, energy(symbol));
        clock.last = out[count++] = symbol;
    }
    const uint64_t passed = (clock.place >> 32) - margin_of(k);
    clock.place -= passed << 32;
    self->clock = clock;
    self->start += passed;
    history_forget(&self->samples, self->start);
    return PUSH_ALL(k->out, out, count);
}

danbi_status comms_symbol_timing_fire(const comms_symbol_timing_kernel *k)
{
    timing *self = k->state;
    size_t count;
    const item *arrived = RESERVE_ARRIVED(k, items_per_call(sizeof(item)) / 2, &count);
    if (!arrived)
        return DANBI_DONE;
    item *added = history_extend(&self->samples, count);
    if (!added)
        return danbi_fail(k, "out of memory");
    self->unusable += COPY_USABLE(added, arrived, count);
    self->has_samples = true;
    danbi_commit_pop_some(k->in, count);
    return give(k, self) ? DANBI_OK : DANBI_DONE;
}

danbi_status comms_symbol_timing_finish(const comms_symbol_timing_kernel *k)
{
    timing *self = k->state;
    const bool has_room = history_add(&self->samples, NULL, AHEAD);
    if (has_room && self->has_samples)
        give(k, self);
    REPORT_UNUSABLE(k, self->unusable);
    free(self->samples.bytes);
    free(self);
    return has_room ? DANBI_OK : danbi_fail(k, "out of memory");
}
