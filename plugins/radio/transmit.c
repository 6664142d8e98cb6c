// radio.transmit: sleeps in the driver until the radio has room, on a thread of its own.
#include "radio_transmit.gen.h"

typedef radio_transmit_kernel kernel;
typedef radio_transmit_in_item item;

#include "../common/waiter.h"
#include "radio.h"

enum { write_timeout_us = 50000 };

typedef struct transmitter {
    radio radio;
    waiter waiter;
    uint64_t sent;
    gap_meter meter;
    bool has_run_dry;
} transmitter;

static danbi_status open_transmitter(const kernel *k, transmitter *self)
{
    return open_radio(k, &self->radio, SOAPY_SDR_TX, NULL) == DANBI_OK &&
                   configure_radio(k, &self->radio, false) == DANBI_OK
               ? open_waiter(k, &self->waiter)
               : DANBI_FAILED;
}

static void close_transmitter(const kernel *k, transmitter *self)
{
    (void)k;
    close_radio(&self->radio);
    close_waiter(&self->waiter);
}

DEFINE_DEVICE_HOOKS(radio_transmit, transmitter, k->params.active, open_transmitter, close_transmitter)

static bool reports_underflow(const radio *self)
{
    bool does = false;
    while (SoapySDRDevice_readStreamStatus(self->device, self->stream, &(size_t){0}, &(int){0},
                                           &(long long){0}, 0) == SOAPY_SDR_UNDERFLOW)
        does = true;
    return does;
}

// Closing the stream would cut off what the radio still holds.
static danbi_status send_to_the_end(const kernel *k, transmitter *self)
{
    const double due =
        self->meter.started_at + (double)(self->sent - self->meter.started_after) / k->params.sample_rate;
    const double end = fmin(due + period_seconds(k), monotonic_seconds() + 2);
    while (monotonic_seconds() < end && !is_out_of_patience(k, &self->waiter) &&
           wait_for(k, &self->waiter, NULL, 0, fmin(end - monotonic_seconds(), 0.1)))
        continue;
    return DANBI_DONE;
}

// Gives the items that the radio has taken, or SoapySDR's code for the error.
static int write_some(const kernel *k, transmitter *self, const item *items, size_t count, int flags)
{
    radio *radio = &self->radio;
    const int started = radio->is_streaming ? 0 : start_streaming(radio);
    if (started != 0)
        return started;
    if (self->meter.started_at == 0 || self->has_run_dry || reports_underflow(radio))
        danbi_count_filled(k, measure_gap(&self->meter, self->sent, k->params.sample_rate));
    const int result = SoapySDRDevice_writeStream(radio->device, radio->stream, (const void *[]){items},
                                                  count, &flags, 0, write_timeout_us);
    self->has_run_dry = result == SOAPY_SDR_UNDERFLOW;
    self->sent += result > 0 ? result : 0;
    return result == SOAPY_SDR_UNDERFLOW || result == SOAPY_SDR_TIMEOUT ? 0 : result;
}

danbi_status radio_transmit_fire(const kernel *k)
{
    transmitter *self = k->state;
    if (!self)
        return DISCARD_SOME(k->in) ? DANBI_OK : DANBI_DONE;
    // One item is always held back, so that the last one can go with the mark that ends the burst.
    size_t count;
    const item *items =
        POP_AT_LEAST(k->in, 2, frames_in(period_seconds(k), k->params.sample_rate) + 1, &count);
    if (!items)
        return send_to_the_end(k, self);
    if (danbi_change_is_due(k)) { // A burst that follows a pause must not go out on the old frequency.
        danbi_commit_pop_some(k->in, 0);
        return DANBI_OK;
    }
    const int result = count == 1 ? write_some(k, self, items, 1, SOAPY_SDR_END_BURST)
                                  : write_some(k, self, items, count - 1, 0);
    if (result < 0) {
        char failure[message_size];
        return danbi_fail_draining(k, "%s", word_loss(&self->radio, result, failure));
    }
    danbi_commit_pop_some(k->in, result);
    if (result > 0)
        note_progress(&self->waiter);
    return is_out_of_patience(k, &self->waiter) ? DROP_THE_REST(k, 0, self->radio.name) : DANBI_OK;
}

danbi_status radio_transmit_check_change(const kernel *k)
{
    const transmitter *self = k->state;
    return self ? check_tuning(k, &self->radio, false) : DANBI_OK;
}

danbi_status radio_transmit_change(const kernel *k, const kernel *old)
{
    const transmitter *self = k->state;
    return self ? retune(k, old, &self->radio, false, false) : DANBI_OK;
}
