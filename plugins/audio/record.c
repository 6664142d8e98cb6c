// audio.record: a thread keeps reading the device, since the sound server would not say what it had dropped.
#include "audio_record.gen.h"

typedef audio_record_kernel kernel;
typedef audio_record_out_item item;

#include "../common/intake.h"
#include "sound_device.h"

enum { chunk_items = 16384 };

typedef struct recorder {
    sound_device device;
    intake intake;
    item chunk[chunk_items];
} recorder;

static void *record(void *state)
{
    recorder *self = state;
    sound_stream *stream = &self->device.stream;
    if (self->device.pulse.handle)
        start_pulse(&self->device.pulse);
    while (!self->intake.is_closing) {
        const ssize_t frames = read_sound(&self->device, self->chunk, chunk_items / stream->channels);
        intake_count_dropped(&self->intake, take_gap(&self->device));
        if (frames < 0) {
            char failure[message_size];
            snprintf(failure, sizeof failure, "%s is gone: %s", self->device.name, stream->fault);
            return intake_end(&self->intake, failure);
        }
        if (frames > 0)
            intake_put(&self->intake, self->chunk, frames * stream->channels, false);
        else
            poll(stream->descriptors, stream->descriptor_count, intake_poll_ms);
    }
    return NULL;
}

static danbi_status open_recorder(const kernel *k, recorder *self)
{
    const danbi_status status = open_sound_device(k, &self->device, false, "it gives no items");
    if (status != DANBI_OK)
        return status;
    const size_t frames = frames_in(backlog_seconds(k), k->params.sample_rate);
    return open_intake(k, &self->intake, k->params.channels, frames, record, self);
}

static void close_recorder(const kernel *k, recorder *self)
{
    close_intake(k, &self->intake);
    close_sound_device(&self->device);
}

DEFINE_DEVICE_HOOKS(audio_record, recorder, k->params.active, open_recorder, close_recorder)

danbi_status audio_record_fire(const kernel *k)
{
    recorder *self = k->state;
    return self ? push_from_intake(k, &self->intake) : DANBI_DONE;
}
