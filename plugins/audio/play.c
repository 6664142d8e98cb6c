// audio.play: hands the device what it has room for, and waits for it without holding a worker.
#include "audio_play.gen.h"

typedef audio_play_kernel kernel;
typedef audio_play_in_item item;

#include "../common/waiter.h"
#include "sound_device.h"

typedef struct player {
    sound_device device;
    waiter waiter;
    bool is_silent; // There is no device, and the system's clock takes its place.
    double due;     // The next frame's time has come then.
} player;

static danbi_status open_player(const kernel *k, player *self)
{
    const danbi_status status =
        open_sound_device(k, &self->device, true, "nothing is heard, and a timer keeps real time instead");
    self->is_silent = status == DANBI_DONE;
    return status == DANBI_FAILED ? status : open_waiter(k, &self->waiter);
}

static void close_player(const kernel *k, player *self)
{
    danbi_count_filled(k, take_gap(&self->device));
    close_sound_device(&self->device);
    close_waiter(&self->waiter);
}

DEFINE_DEVICE_HOOKS(audio_play, player, k->params.active, open_player, close_player)

static danbi_status fail_for_lost_device(const kernel *k, const player *self)
{
    return danbi_fail_draining(k, "%s is gone: %s", self->device.name, self->device.stream.fault);
}

static bool await_device(const kernel *k, player *self)
{
    const sound_stream *stream = &self->device.stream;
    return !is_out_of_patience(k, &self->waiter) &&
           wait_for(k, &self->waiter, stream->descriptors, stream->descriptor_count, 0.1);
}

static danbi_status play_to_the_end(const kernel *k, player *self)
{
    while (!self->is_silent && danbi_run_state(k) != DANBI_CANCELLED) {
        const int result = drain_sound(&self->device);
        if (result < 0)
            return fail_for_lost_device(k, self);
        if (result > 0 || !await_device(k, self))
            break;
    }
    return DANBI_DONE;
}

static void keep_time(const kernel *k, player *self, size_t frames)
{
    const double time = monotonic_seconds();
    self->due = fmax(self->due, time - (self->due > 0 ? self->device.stream.buffer : 0)) +
                (double)frames / self->device.stream.sample_rate;
    // Waiting only once a period is due makes up for short firings.
    if (self->due - time > self->device.stream.period / 2 && danbi_run_state(k) == DANBI_RUNNING)
        wait_for(k, &self->waiter, NULL, 0, self->due - time);
}

danbi_status audio_play_fire(const kernel *k)
{
    player *self = k->state;
    if (!self)
        return DISCARD_SOME(k->in) ? DANBI_OK : DANBI_DONE;
    const sound_stream *stream = &self->device.stream;
    const size_t most = frames_in(self->is_silent ? stream->period : stream->buffer, stream->sample_rate);
    size_t count;
    const item *items = POP_AT_LEAST(k->in, stream->channels, most * stream->channels, &count);
    if (items && count < stream->channels) { // The stream ends inside a frame.
        danbi_commit_pop_some(k->in, 0);
        items = NULL;
    }
    if (!items)
        return play_to_the_end(k, self);

    const size_t frames = count / stream->channels;
    const ssize_t written = self->is_silent ? (ssize_t)frames : write_sound(&self->device, items, frames);
    danbi_commit_pop_some(k->in, written > 0 ? written * stream->channels : 0);
    danbi_count_filled(k, take_gap(&self->device));
    if (written < 0)
        return fail_for_lost_device(k, self);
    if (written > 0)
        note_progress(&self->waiter);
    if (self->is_silent)
        keep_time(k, self, frames);
    else if (written == 0 && !await_device(k, self))
        return DROP_THE_REST(k, 0, self->device.name);
    return DANBI_OK;
}
