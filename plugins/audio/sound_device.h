// Opens the device that a kernel names, through the sound server if there is one and else through ALSA.
// The kernel's file first names its struct `kernel`, and its port's type `item`.
#pragma once

#include "alsa.h"
#include "pulse.h"

typedef struct sound_device {
    sound_stream stream;
    pulse_device pulse; // One of these two has a handle.
    alsa_device alsa;
    char name[256]; // Messages show this.
} sound_device;

static inline void close_sound_device(sound_device *self)
{
    close_pulse(&self->pulse);
    close_alsa(&self->alsa);
}

// Gives DANBI_DONE if the kernel is to do without: the device is `optional`, or the run was stopped
// meanwhile. `instead` then tells the user what the kernel does.
static inline danbi_status open_sound_device(const kernel *k, sound_device *self, bool plays,
                                             const char *instead)
{
    sound_stream *stream = &self->stream;
    *stream = (sound_stream){.plays = plays,
                             .type = SAMPLE_TYPE_OF(item),
                             .sample_rate = (unsigned)lround(fmin(fmax(k->params.sample_rate, 1), 1e9)),
                             .channels = (unsigned)k->params.channels,
                             .frame_size = k->params.channels * sizeof(item),
                             .buffer = fmin(danbi_latency(k), 2),
                             .period = period_seconds(k)};
    danbi_set_pace(k, (double)stream->sample_rate * stream->channels);

    const char *name = k->params.device;
    const bool is_default = name[0] == '\0' || strcmp(name, "default") == 0;
    const bool names_alsa = strncmp(name, ALSA_PREFIX, strlen(ALSA_PREFIX)) == 0;
    snprintf(self->name, sizeof self->name, is_default ? "the %s sound device" : "the sound device \"%s\"",
             is_default ? "default" : name);
    const char *server_fault = NULL;
    if (!names_alsa && !connect_to_server(k, &self->pulse.server, stream)) {
        server_fault = stream->fault;
        leave_server(&self->pulse.server);
    }
    if (danbi_run_state(k) != DANBI_RUNNING && server_fault)
        return DANBI_DONE;
    const char *alsa_name = is_default ? "default" : names_alsa ? name + strlen(ALSA_PREFIX) : name;
    if (names_alsa || server_fault ? open_alsa(&self->alsa, stream, alsa_name)
                                   : open_pulse(k, &self->pulse, is_default ? NULL : name)) {
        const char *chosen = self->pulse.handle ? pa_stream_get_device_name(self->pulse.handle) : NULL;
        if (is_default && chosen && strncmp(chosen, "auto_null", strlen("auto_null")) == 0)
            danbi_warn(k, "the sound server has no real device, only its silent dummy");
        return DANBI_OK;
    }
    close_sound_device(self);
    if (danbi_run_state(k) != DANBI_RUNNING)
        return DANBI_DONE;

    char failure[message_size];
    const int size = snprintf(failure, sizeof failure, "cannot open %s: ", self->name);
    if (server_fault)
        snprintf(failure + size, sizeof failure - size, "there is no sound server (%s), and %s", server_fault,
                 stream->fault);
    else
        snprintf(failure + size, sizeof failure - size, "%s", stream->fault);
    if (!k->params.optional)
        return danbi_fail(k, "%s; `danbi devices` lists those that are there", failure);
    danbi_warn(k, "%s; %s", failure, instead);
    return DANBI_DONE;
}

// This and the next give the frames that have moved, which is 0 if the device must be waited for, or -1.
static inline ssize_t write_sound(sound_device *self, const item *frames, size_t count)
{
    return self->pulse.handle ? write_pulse(&self->pulse, frames, count)
                              : write_alsa(&self->alsa, frames, count);
}

static inline ssize_t read_sound(sound_device *self, item *frames, size_t count)
{
    return self->pulse.handle ? read_pulse(&self->pulse, frames, count)
                              : read_alsa(&self->alsa, frames, count);
}

// Gives 1 once all that was written has been played, 0 before that, or -1.
static inline int drain_sound(sound_device *self)
{
    return self->pulse.handle ? drain_pulse(&self->pulse) : drain_alsa(&self->alsa);
}

// Gives the items that the device has missed since the last call.
static inline uint64_t take_gap(sound_device *self)
{
    const uint64_t items = self->stream.gap * self->stream.channels;
    self->stream.gap = 0;
    return items;
}
