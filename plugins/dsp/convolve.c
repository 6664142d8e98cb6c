// dsp.convolve: the filter of dsp.fir, with taps that come as a stream.
//
// Their number is known only once they have come, so no queue can hold the filter's window. The kernel keeps
// each channel's latest items itself, and its firings therefore take turns.
#include "dsp_convolve.gen.h"

typedef dsp_convolve_kernel kernel;
typedef dsp_convolve_in_item item;

#include "filter.h"
#include "resampler.h"

enum { MOST_TAPS = 1 << 24, JOB_FRAMES = 8192 };

// One channel of the output.
typedef struct {
    filter *filter;
    char *scratch;
    item *history; // the window's items from `start` on, and room for more
} lane;

typedef struct {
    item *response;
    size_t response_count, response_room; // items

    size_t window; // frames, or 0 until the whole response has come
    size_t lead;   // the taps before the response's time 0, for which as many results are left out
    size_t tail;   // the silent frames that must follow the signal
    size_t start, room;
    uint64_t done;    // frames
    size_t tail_left; // frames
    item results[JOB_FRAMES];
    size_t lane_count;
    lane lanes[];
} convolver;

danbi_status dsp_convolve_init(kernel *k)
{
    const size_t channels = k->params.channels, responses = k->params.response_channels;
    if (channels > 1 && responses > 1 && channels != responses)
        return danbi_fail(
            k, "the response has %zu channels, and the signal %zu; give it 1 or %zu with flow.pick",
            responses, channels, channels);
    convolver *self = k->state = calloc(1, sizeof *self + larger(channels, responses) * sizeof(lane));
    if (!self)
        return danbi_fail(k, "out of memory");
    self->lane_count = larger(channels, responses);
    return DANBI_OK;
}

danbi_status dsp_convolve_finish(const kernel *k)
{
    convolver *self = k->state;
    for (lane *each = self->lanes; each != self->lanes + self->lane_count; ++each) {
        if (each->filter)
            filter_free(each->filter);
        free(each->scratch);
        free(each->history);
    }
    free(self->response);
    free(self);
    return DANBI_OK;
}

// ---- The response ----

// Replaces the response with one at `ratio` times its rate, by the default filter of dsp.resample. That rings
// before and after the response. Both ends are kept, or a response that starts at once would lose gain.
DSP_SETUP bool resample_response(convolver *self, size_t channels, double ratio)
{
    rate_change change = {.lobes = 88, .bandwidth = 0.953, .beta = 12.6};
    set_ratio(&change, ratio, 1);
    design_rate_change(&change, larger(change.up, change.down));
    self->lead = (change.length - 1) / 2 / change.down;
    change.shift = (change.length - 1) / 2 % change.down;
    resampler sampler;
    if (!resampler_init(&sampler, &change))
        return false;

    const size_t frames = self->response_count / channels;
    const size_t count = outputs_before(&change, (wide_count)frames * change.up, 0) + 2 * self->lead;
    const size_t length = larger(newest_for(&change, count - 1), frames) + sampler.span;
    resampler_job job = {.count = count, .rows = channels, .row_length = length + 2 * sampler.margin};
    real *rows = calloc(channels * job.row_length, sizeof *rows);
    job.out = rows ? calloc(channels * count, sizeof *job.out) : NULL;
    if (job.out) {
        real *first_item = rows + sampler.margin + sampler.span - 1;
        for (size_t i = 0; i < self->response_count; ++i)
            first_item[i % channels * job.row_length + i / channels] = self->response[i];
        job.in = rows + sampler.margin + newest_for(&change, 0);
        resampler_run(&sampler, &job);
        free(self->response);
        self->response = job.out;
        self->response_count = channels * count;
    }
    free(rows);
    free(sampler.table);
    return job.out != NULL;
}

DSP_SETUP bool plan_lanes(convolver *self, size_t channels, double gain)
{
    const size_t count = self->response_count / channels;
    self->window = count > MOST_DIRECT_TAPS ? count * 3 / 2 : count;
    self->room = 2 * self->window + JOB_FRAMES;
    double *taps = calloc(count, sizeof *taps);
    bool has_memory = taps != NULL;
    for (size_t channel = 0; has_memory && channel < self->lane_count; ++channel) {
        lane *each = &self->lanes[channel];
        for (size_t i = 0; i < count; ++i)
            taps[i] = gain * self->response[i * channels + channel % channels];
        each->filter = filter_new((filter_shape){1, 1, self->window - 1}, taps, NULL, count);
        const size_t bytes = each->filter ? filter_scratch(each->filter, JOB_FRAMES) : 0;
        each->scratch = each->filter ? aligned_alloc(64, bytes) : NULL;
        each->history = calloc(self->room, sizeof(item));
        has_memory = each->scratch && each->history;
        if (has_memory)
            memset(each->scratch, 0, bytes);
    }
    free(taps);
    return has_memory;
}

DSP_SETUP danbi_status prepare(const kernel *k, convolver *self)
{
    const size_t channels = k->params.response_channels;
    if (self->response_count == 0 && danbi_run_state(k) != DANBI_RUNNING)
        return DANBI_DONE;
    if (self->response_count == 0 || self->response_count % channels != 0)
        return danbi_fail(k, self->response_count == 0 ? "the response is empty"
                                                       : "the response ends within a frame");
    double energy = 0;
    for (size_t i = 0; i < self->response_count; ++i)
        energy += (double)self->response[i] * self->response[i];
    if (!isfinite(energy))
        return danbi_fail(k, "the response has a NaN or an infinity, which would spoil every output");

    const double rate = k->params.sample_rate, own_rate = danbi_signal_of(k, response)->sample_rate;
    if (rate == 0 && own_rate > 0)
        return danbi_fail(k,
                          "the response has %g frames a second, but the signal's sample rate is unknown; set "
                          "sample_rate, where 1 takes the response as it is",
                          own_rate);
    const double ratio = rate != 1 && own_rate > 0 ? rate / own_rate : 1;
    if (ratio < 1e-3 || ratio > 1e3 || ratio * (double)self->response_count / (double)channels > MOST_TAPS)
        return danbi_fail(k,
                          "the response cannot be resampled from %g to %g frames a second: they are too far "
                          "apart, or it gets longer than %d frames",
                          own_rate, rate, MOST_TAPS);
    // More taps for each second add up to more, so the ratio divides them.
    const double gain = (k->params.normalize && energy > 0 ? sqrt((double)channels / energy) : 1) / ratio;
    if ((ratio != 1 && !resample_response(self, channels, ratio)) || !plan_lanes(self, channels, gain))
        return danbi_fail(k, "out of memory");
    self->tail = k->params.tail ? self->response_count / channels - 1 - self->lead : self->lead;
    return DANBI_OK;
}

DSP_SETUP danbi_status take_response(const kernel *k, convolver *self)
{
    size_t count;
    const item *items = danbi_reserve_pop_available(k->response, items_per_call(sizeof(item)), &count);
    if (!items)
        return prepare(k, self);
    const size_t total = self->response_count + count;
    if (total / k->params.response_channels > MOST_TAPS)
        return danbi_fail(k, "the response is longer than %d frames", MOST_TAPS);
    if (total > self->response_room) {
        item *wider = realloc(self->response, 2 * total * sizeof *wider);
        if (!wider)
            return danbi_fail(k, "out of memory");
        self->response = wider;
        self->response_room = 2 * total;
    }
    memcpy(self->response + self->response_count, items, count * sizeof *items);
    self->response_count = total;
    danbi_commit_pop(k->response);

    // A firing that met the response's end and moved no item would end the kernel, so this one looks ahead.
    if (!danbi_reserve_pop(k->response, 1))
        return prepare(k, self);
    danbi_commit_pop_some(k->response, 0);
    return DANBI_OK;
}

// ---- The signal ----

// Without `in`, the frames are silence, and without `out`, their results are left out.
DSP_OUTLINED void convolve(const kernel *k, convolver *self, const item *in, item *out, size_t frames)
{
    const size_t channels = k->params.channels, lanes = self->lane_count, past = self->window - 1;
    const real dry = k->params.dry, wet = k->params.wet;
    if (self->start + past + frames > self->room) {
        for (lane *each = self->lanes; each != self->lanes + lanes; ++each)
            memmove(each->history, each->history + self->start, past * sizeof(item));
        self->start = 0;
    }
    for (size_t channel = 0; channel < lanes; ++channel) {
        const lane *each = &self->lanes[channel];
        item *window = each->history + self->start, *newest = window + past;
        for (size_t i = 0, at = channel % channels; i < frames; ++i, at += channels)
            newest[i] = in ? in[at] : 0;
        filter_run(each->filter, self->done, window, self->results, frames, each->scratch);
        const item *direct = newest - self->lead;
        for (size_t i = 0; out && i < frames; ++i)
            out[i * lanes + channel] = dry * direct[i] + wet * self->results[i];
    }
    self->start += frames;
    self->done += frames;
}

// Gives how many of `most` frames it has taken: as many as there is room for, and 0 if nothing reads them.
static size_t push_frames(const kernel *k, convolver *self, const item *in, size_t most)
{
    const size_t lanes = self->lane_count,
                 early = self->done < self->lead ? smaller(self->lead - self->done, most) : 0;
    if (early > 0)
        convolve(k, self, in, NULL, early);
    if (early == most)
        return early;
    size_t room;
    item *out = danbi_reserve_push_available(k->out, (most - early) * lanes, &room);
    if (out && room < lanes) {
        danbi_commit_push_some(k->out, 0);
        room = lanes;
        out = danbi_reserve_push(k->out, room);
    }
    if (!out)
        return 0;
    convolve(k, self, in ? in + early * k->params.channels : NULL, out, room / lanes);
    danbi_commit_push_some(k->out, room / lanes * lanes);
    return early + room / lanes;
}

// The input has ended, perhaps within a frame.
static danbi_status push_tail(const kernel *k, convolver *self)
{
    size_t left;
    if (danbi_reserve_pop_available(k->in, k->params.channels, &left)) {
        danbi_commit_pop(k->in);
        danbi_warn(k, "the input ended within a frame, so its last %zu items were left out", left);
    }
    // A firing that pushed nothing would end the kernel, so this one goes on until the lead is past.
    size_t frames;
    do {
        frames = push_frames(k, self, NULL, smaller(self->tail_left, JOB_FRAMES));
        self->tail_left -= frames;
    } while (frames > 0 && self->done <= self->lead);
    return frames > 0 ? DANBI_OK : DANBI_DONE;
}

danbi_status dsp_convolve_fire(const kernel *k)
{
    convolver *self = k->state;
    const size_t channels = k->params.channels;
    if (self->window == 0)
        return take_response(k, self);

    // A first reserve waits for a whole frame, and a second takes what else has come.
    if (!danbi_reserve_pop(k->in, channels))
        return push_tail(k, self);
    danbi_commit_pop_some(k->in, 0);
    if (danbi_change_is_due(k))
        return DANBI_OK;
    size_t count;
    const item *in = danbi_reserve_pop_available(k->in, JOB_FRAMES * channels, &count);
    if (in && count < channels) { // A replayed change falls within this frame.
        danbi_commit_pop_some(k->in, 0);
        count = channels;
        in = danbi_reserve_pop(k->in, count);
    }
    const size_t frames = in ? push_frames(k, self, in, count / channels) : 0;
    if (frames == 0)
        return DANBI_DONE;
    danbi_commit_pop_some(k->in, frames * channels);
    self->tail_left = self->tail;
    return DANBI_OK;
}
