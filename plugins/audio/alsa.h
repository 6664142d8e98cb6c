// Plays or records through ALSA.
#pragma once

#include "sound.h"

#include <alsa/asoundlib.h>

// A device that has this before its name is ALSA's, even where there is a sound server.
#define ALSA_PREFIX "alsa:"

typedef struct alsa_device {
    snd_pcm_t *handle;
    sound_stream *stream;
    uint64_t moved, moved_before_gap; // These count frames.
    bool is_running, is_draining;
} alsa_device;

// ALSA would print a page of its own about a missing card.
static inline void ignore_alsa_message(const char *file, int line, const char *function, int cause,
                                       const char *format, ...)
{
    (void)file, (void)line, (void)function, (void)cause, (void)format;
}

static inline int note_alsa_fault(const alsa_device *self, long result)
{
    const bool is_missing = result == -ENOENT || result == -ENODEV || result == -ENXIO;
    self->stream->fault = result == -EBUSY ? "the device is busy, since another program is using it"
                          : !is_missing    ? snd_strerror((int)result)
                          : self->handle   ? "it was unplugged"
                                           : "ALSA has no such device";
    return -1;
}

static inline bool open_alsa(alsa_device *self, sound_stream *stream, const char *name)
{
    static const snd_pcm_format_t formats[] = {SND_PCM_FORMAT_FLOAT, SND_PCM_FORMAT_S16, SND_PCM_FORMAT_S32};
    self->stream = stream;
    snd_lib_error_set_handler(ignore_alsa_message);
    const int result =
        snd_pcm_open(&self->handle, name, stream->plays ? SND_PCM_STREAM_PLAYBACK : SND_PCM_STREAM_CAPTURE,
                     SND_PCM_NONBLOCK);
    if (result < 0) {
        self->handle = NULL;
        note_alsa_fault(self, result);
        return false;
    }
    if (snd_pcm_set_params(self->handle, formats[stream->type], SND_PCM_ACCESS_RW_INTERLEAVED,
                           stream->channels, stream->sample_rate, 1, (unsigned)(stream->buffer * 1e6)) < 0) {
        stream->fault =
            "it takes no such type, rate or number of channels; a \"plughw:\" device converts them";
        return false;
    }
    const int count = snd_pcm_poll_descriptors(self->handle, stream->descriptors, most_descriptors);
    stream->descriptor_count = count > 0 ? count : 0;
    return true;
}

static inline void close_alsa(alsa_device *self)
{
    if (self->handle)
        snd_pcm_close(self->handle);
    self->handle = NULL;
}

// Some of ALSA's plugins keep a descriptor ready until they are asked what it means.
static inline void acknowledge_descriptors(const alsa_device *self)
{
    sound_stream *stream = self->stream;
    if (poll(stream->descriptors, stream->descriptor_count, 0) > 0)
        snd_pcm_poll_descriptors_revents(self->handle, stream->descriptors, stream->descriptor_count,
                                         &(unsigned short){0});
}

// Turns the result of a read or a write into the frames that have moved, or -1.
static inline ssize_t conclude_transfer(alsa_device *self, snd_pcm_sframes_t result)
{
    if (result == -EPIPE ||
        result == -ESTRPIPE) { // The device has run dry or over, or the machine has slept.
        self->is_running = false;
        result = snd_pcm_prepare(self->handle);
    }
    if (result < 0)
        return result == -EAGAIN || result == -EINTR ? 0 : note_alsa_fault(self, result);
    return result;
}

static inline void note_alsa_start(alsa_device *self, uint64_t frames_before)
{
    self->stream->gap += measure_gap(&self->stream->meter, frames_before, self->stream->sample_rate);
    self->is_running = true;
}

static inline ssize_t write_alsa(alsa_device *self, const void *frames, size_t count)
{
    acknowledge_descriptors(self);
    if (self->is_running)
        self->moved_before_gap = self->moved;
    const ssize_t written = conclude_transfer(self, snd_pcm_writei(self->handle, frames, count));
    self->moved += written > 0 ? written : 0;
    if (!self->is_running && snd_pcm_state(self->handle) == SND_PCM_STATE_RUNNING)
        note_alsa_start(self, self->moved_before_gap);
    return written;
}

static inline int drain_alsa(alsa_device *self)
{
    acknowledge_descriptors(self);
    if (!self->is_draining && snd_pcm_state(self->handle) == SND_PCM_STATE_PREPARED &&
        self->moved > self->moved_before_gap)
        note_alsa_start(self, self->moved_before_gap);
    const int result = self->is_draining ? 0 : snd_pcm_drain(self->handle);
    self->is_draining = true;
    if (result == -ENODEV || snd_pcm_state(self->handle) == SND_PCM_STATE_DISCONNECTED)
        return note_alsa_fault(self, -ENODEV);
    return snd_pcm_state(self->handle) != SND_PCM_STATE_DRAINING;
}

static inline ssize_t read_alsa(alsa_device *self, void *frames, size_t count)
{
    acknowledge_descriptors(self);
    if (!self->is_running) {
        const int result = snd_pcm_start(self->handle);
        if (result < 0)
            return note_alsa_fault(self, result);
        note_alsa_start(self, self->moved);
    }
    const ssize_t got = conclude_transfer(self, snd_pcm_readi(self->handle, frames, count));
    self->moved += got > 0 ? got : 0;
    return got;
}
