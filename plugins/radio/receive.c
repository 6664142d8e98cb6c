// radio.receive: a thread keeps reading the radio, since most drivers would not say how much they had
// dropped.
#include "radio_receive.gen.h"

typedef radio_receive_kernel kernel;
typedef radio_receive_out_item item;

#include "../common/intake.h"
#include "radio.h"

typedef struct receiver {
    radio radio;
    intake intake;
    double sample_rate;
    item *chunk; // Samples that find no room are read into this.
    size_t chunk_size;

    // Only the thread uses these.
    uint64_t received;
    gap_meter meter;
    bool has_overflowed;
    long long next_stamp; // The radio's own clock would give the next sample these nanoseconds, or 0.
} receiver;

// An overflow is measured by the radio's time stamps if it has them, and else by the system's clock.
static void note_chunk(receiver *self, size_t count, int flags, long long stamp)
{
    const bool has_stamp = flags & SOAPY_SDR_HAS_TIME;
    self->received += count;
    if (self->has_overflowed || self->meter.started_at == 0) {
        const uint64_t estimate = measure_gap(&self->meter, self->received, self->sample_rate);
        const long long stamped = has_stamp && self->next_stamp
                                      ? llround((double)(stamp - self->next_stamp) * 1e-9 * self->sample_rate)
                                      : 0;
        intake_count_dropped(&self->intake, stamped > 0 ? (uint64_t)stamped : estimate);
    }
    self->has_overflowed = flags & SOAPY_SDR_END_ABRUPT;
    self->next_stamp = has_stamp ? stamp + llround((double)count * 1e9 / self->sample_rate) : 0;
}

static void *receive(void *state)
{
    receiver *self = state;
    char failure[message_size];
    const int started = start_streaming(&self->radio);
    if (started != 0)
        return intake_end(&self->intake, word_loss(&self->radio, started, failure));
    for (double heard_at = monotonic_seconds(); !self->intake.is_closing;) {
        int flags = 0;
        long long nanoseconds = 0;
        size_t room = self->chunk_size;
        void *place = intake_reserve(&self->intake, &room, false);
        const int result = SoapySDRDevice_readStream(
            self->radio.device, self->radio.stream, (void *[]){room > 0 ? place : self->chunk},
            room > 0 ? room : self->chunk_size, &flags, &nanoseconds, intake_poll_ms * 1000L);
        if (result > 0) {
            note_chunk(self, result, flags, nanoseconds);
            // Waking the graph costs as much as filtering many samples, so short transfers are gathered.
            if (room > 0)
                intake_commit(&self->intake, result, self->chunk_size * 3 / 4);
            else
                intake_count_dropped(&self->intake, result);
            heard_at = monotonic_seconds();
        } else if (result == SOAPY_SDR_OVERFLOW || result == SOAPY_SDR_CORRUPTION) {
            self->has_overflowed = true;
        } else if (result != 0 && result != SOAPY_SDR_TIMEOUT) {
            return intake_end(&self->intake, word_loss(&self->radio, result, failure));
        } else if (monotonic_seconds() > heard_at + seconds_until_mention) {
            // Some drivers only fall silent when their radio is unplugged.
            intake_warn(&self->intake, "%s sends no samples; was it unplugged?", self->radio.name);
            heard_at = INFINITY;
        } else {
            intake_wake(&self->intake); // A live change waits until the firing returns.
        }
    }
    return NULL;
}

static danbi_status open_receiver(const kernel *k, receiver *self)
{
    const danbi_status status =
        open_radio(k, &self->radio, SOAPY_SDR_RX, k->params.optional ? k->params.instead : NULL);
    if (status != DANBI_OK)
        return status;
    if (configure_radio(k, &self->radio, k->params.agc) != DANBI_OK)
        return DANBI_FAILED;
    self->sample_rate = k->params.sample_rate;
    self->chunk_size = frames_in(period_seconds(k), self->sample_rate);
    self->chunk = malloc(self->chunk_size * sizeof(item));
    if (!self->chunk)
        return danbi_fail(k, "out of memory");
    // The ring has room for a whole transfer of the driver too, however long that is.
    const size_t frames =
        frames_in(backlog_seconds(k), self->sample_rate) +
        smaller(SoapySDRDevice_getStreamMTU(self->radio.device, self->radio.stream), 1 << 22);
    return open_intake(k, &self->intake, 1, frames, receive, self);
}

static void close_receiver(const kernel *k, receiver *self)
{
    close_intake(k, &self->intake);
    close_radio(&self->radio);
    free(self->chunk);
}

DEFINE_DEVICE_HOOKS(radio_receive, receiver, k->params.active, open_receiver, close_receiver)

danbi_status radio_receive_fire(const kernel *k)
{
    receiver *self = k->state;
    return self ? push_from_intake(k, &self->intake) : DANBI_DONE;
}

danbi_status radio_receive_check_change(const kernel *k)
{
    const receiver *self = k->state;
    return self ? check_tuning(k, &self->radio, k->params.agc) : DANBI_OK;
}

danbi_status radio_receive_change(const kernel *k, const kernel *old)
{
    const receiver *self = k->state;
    return self ? retune(k, old, &self->radio, old->params.agc, k->params.agc) : DANBI_OK;
}
