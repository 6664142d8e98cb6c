// comms.channel: a firing does the bookkeeping and copies its samples while it holds the input's turn, and
// then computes beside the others. The noise and the phase follow from an output's number.
#include "comms_channel.gen.h"

typedef comms_channel_in_item item;

#include "../common/phase_ramp.h"
#include "../common/random.h"
#include "../dsp/frequencies.h"
#include "gaussian.h"
#include "history.h"
#include "interpolator.h"

enum { JOB_SAMPLES = 1 << 14, RUN = 256 };

typedef struct {
    interpolator between;
    uint64_t step; // from the place of one output to the next
    phase_ramp turns;

    // Only the firing with the input's turn uses the rest.
    history samples;
    uint64_t start, fraction; // the sample at which the next output's window starts, and the place past it
    uint64_t given;
    bool has_samples;
} channel;

typedef struct {
    uint64_t first, place;
    size_t count;
    item *out, *in;
} job;

static uint64_t to_turns(double turns)
{
    return (uint64_t)(int64_t)(remainder(turns, 1) * 0x1p63) * 2;
}

danbi_status comms_channel_change(const comms_channel_kernel *k, const comms_channel_kernel *old)
{
    channel *self = old->state;
    self->step = llround(ONE_SAMPLE / (1 + 1e-6 * k->params.clock_offset));
    retune(&self->turns, to_turns(k->params.frequency_offset / SAMPLE_RATE_OF(k)), self->given);
    return DANBI_OK;
}

danbi_status comms_channel_init(comms_channel_kernel *k)
{
    if (!isfinite(k->params.frequency_offset) || !isfinite(k->params.phase) || isnan(k->params.snr))
        return danbi_fail(k, "frequency_offset, phase and snr must be numbers");
    channel *self = k->state = calloc(1, sizeof *self);
    if (!self)
        return danbi_fail(k, "out of memory");
    const double zeros = ceil(k->params.delay);
    self->samples.item_size = sizeof(item);
    self->fraction = (uint64_t)((zeros - k->params.delay) * ONE_SAMPLE);
    if (!history_add(&self->samples, NULL, BEHIND + (size_t)zeros)) {
        free(self);
        return danbi_fail(k, "out of memory");
    }
    interpolator_init(&self->between);
    return comms_channel_change(k, k);
}

// Claims all outputs whose windows are there.
static job take_job(const comms_channel_kernel *k, channel *self)
{
    if (self->samples.end < self->start + TAPS)
        return (job){0};
    const size_t held = self->samples.end - self->start;
    const uint64_t end = (uint64_t)(held - TAPS + 1) << 32;
    job work = {.first = self->given, .place = self->fraction};
    work.count = (end - self->fraction + self->step - 1) / self->step;
    work.out = danbi_scratch(k, (work.count + held) * sizeof(item), NULL);
    work.in = memcpy(work.out + work.count, history_at(&self->samples, self->start), held * sizeof(item));

    const uint64_t next = self->fraction + work.count * self->step;
    self->start += next >> 32;
    self->fraction = next & UINT32_MAX;
    self->given += work.count;
    history_forget(&self->samples, self->start);
    return work;
}

// Turns at most RUN samples, and adds their noise.
static void impair(const comms_channel_kernel *k, phase_ramp turns, float deviation, uint64_t first,
                   item *samples, size_t count)
{
    // The seed is hashed, or the noise would repeat the numbers of a source with the same one.
    const uint64_t seed = random_bits(k->params.seed, UINT64_MAX / 2);
    uint32_t high[RUN], low[RUN], angles[RUN];
    for (size_t i = 0; i < count; ++i) {
        const uint64_t bits = random_bits(seed, first + i);
        high[i] = bits >> 32;
        low[i] = bits;
        angles[i] = turns_at(turns, first + i) >> 32;
    }
    float *parts = (float *)samples;
    for (size_t i = 0; i < count; ++i) {
        const point turned = product(point_at(parts[2 * i], parts[2 * i + 1]), phasor(angles[i]));
        const point noise = normal_point(high[i], low[i]);
        parts[2 * i] = __real__ turned + deviation * __real__ noise;
        parts[2 * i + 1] = __imag__ turned + deviation * __imag__ noise;
    }
}

static bool give(const comms_channel_kernel *k, const channel *self, job work)
{
    const float deviation =
        sqrt(k->params.signal_power * k->params.samples_per_bit * pow(10, -k->params.snr / 10));
    const phase_ramp turns = {self->turns.step, self->turns.offset + to_turns(k->params.phase / (2 * M_PI))};
    const uint64_t step = self->step;
    for (size_t done = 0; done < work.count; done += RUN) {
        const size_t count = smaller(RUN, work.count - done);
        for (size_t i = done; i < done + count; ++i)
            work.out[i] = interpolate(&self->between, work.in, work.place + i * step);
        impair(k, turns, deviation, work.first + done, work.out + done, count);
    }
    return PUSH_ALL(k->out, work.out, work.count);
}

danbi_status comms_channel_fire(const comms_channel_kernel *k)
{
    channel *self = k->state;
    size_t count;
    const item *arrived = RESERVE_ARRIVED(k, JOB_SAMPLES, &count);
    if (!arrived)
        return DANBI_DONE;
    if (!history_add(&self->samples, arrived, count))
        return danbi_fail(k, "out of memory");
    danbi_commit_pop_some(k->in, count);
    self->has_samples = true;
    const job work = take_job(k, self);
    danbi_consume_ticket(k->in);
    danbi_keep_ticket(k->out);
    return give(k, self, work) ? DANBI_OK : DANBI_DONE;
}

danbi_status comms_channel_finish(const comms_channel_kernel *k)
{
    channel *self = k->state;
    const bool has_room = history_add(&self->samples, NULL, AHEAD);
    if (has_room && self->has_samples)
        give(k, self, take_job(k, self));
    free(self->samples.bytes);
    free(self);
    return has_room ? DANBI_OK : danbi_fail(k, "out of memory");
}
