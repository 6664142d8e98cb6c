// Plays or records through the sound server.
#pragma once

#include "pulse_server.h"

typedef struct pulse_device {
    pulse_server server;
    pa_stream *handle;
    uint64_t played_before_gap;
    size_t taken; // So many bytes of the fragment that the server has sent are read.
    bool is_draining, has_drained;
} pulse_device;

static inline void note_underflow(pa_stream *handle, void *device)
{
    pulse_device *self = device;
    const int64_t index = pa_stream_get_underflow_index(handle);
    if (index >= 0)
        self->played_before_gap = (uint64_t)index / self->server.stream->frame_size;
}

// The server waits for a full buffer after each underflow, so it loses nothing, and then says that it has
// started.
static inline void note_start(pa_stream *handle, void *device)
{
    (void)handle;
    const pulse_device *self = device;
    sound_stream *stream = self->server.stream;
    stream->gap += measure_gap(&stream->meter, self->played_before_gap, stream->sample_rate);
}

static inline void note_drained(pa_stream *handle, int succeeded, void *device)
{
    (void)handle;
    ((pulse_device *)device)->has_drained = succeeded;
}

static inline bool is_pulse_alive(const pulse_device *self)
{
    exchange_with_server(&self->server);
    return PA_STREAM_IS_GOOD(pa_stream_get_state(self->handle)) || note_server_fault(&self->server);
}

// The server is connected already. A null `name` is its default device.
static inline bool open_pulse(const kernel *k, pulse_device *self, const char *name)
{
    sound_stream *stream = self->server.stream;
    static const pa_sample_format_t formats[] = {PA_SAMPLE_FLOAT32NE, PA_SAMPLE_S16NE, PA_SAMPLE_S32NE};
    const pa_sample_spec spec = {formats[stream->type], stream->sample_rate, (uint8_t)stream->channels};
    if (stream->channels > PA_CHANNELS_MAX || !pa_sample_spec_valid(&spec)) {
        stream->fault = "the sound server takes no such rate or number of channels";
        return false;
    }
    pa_channel_map map; // This is the order of a WAV file.
    pa_channel_map_init_extend(&map, stream->channels, PA_CHANNEL_MAP_WAVEEX);
    self->handle = pa_stream_new(self->server.context, stream->plays ? "Playing" : "Recording", &spec, &map);
    if (!self->handle)
        return note_server_fault(&self->server);

    // With early requests, the device itself holds one period, and the stream the rest of the buffer.
    const uint32_t period = frames_in(stream->period, spec.rate) * stream->frame_size;
    const uint32_t queued = frames_in(stream->buffer - stream->period, spec.rate) * stream->frame_size;
    const pa_buffer_attr sizes = {.maxlength = UINT32_MAX,
                                  .tlength = queued,
                                  .prebuf = UINT32_MAX,
                                  .minreq = period,
                                  .fragsize = period};
    // The server would move the stream of an unplugged device to another one, which the graph has not named.
    const pa_stream_flags_t stay = name ? PA_STREAM_DONT_MOVE : PA_STREAM_NOFLAGS;
    int result;
    if (stream->plays) {
        pa_stream_set_underflow_callback(self->handle, note_underflow, self);
        pa_stream_set_started_callback(self->handle, note_start, self);
        result = pa_stream_connect_playback(self->handle, name, &sizes, stay | PA_STREAM_EARLY_REQUESTS, NULL,
                                            NULL);
    } else {
        result = pa_stream_connect_record(self->handle, name, &sizes,
                                          stay | PA_STREAM_ADJUST_LATENCY | PA_STREAM_START_CORKED);
    }
    if (result < 0)
        return note_server_fault(&self->server);
    for (const double since = monotonic_seconds(); is_pulse_alive(self);) {
        if (pa_stream_get_state(self->handle) == PA_STREAM_READY)
            return true;
        if (!await_server(k, &self->server, since))
            break;
    }
    return false;
}

static inline void close_pulse(pulse_device *self)
{
    if (self->handle) {
        pa_stream_disconnect(self->handle);
        pa_stream_unref(self->handle);
    }
    self->handle = NULL;
    leave_server(&self->server);
}

static inline void forget(pa_operation *operation)
{
    if (operation)
        pa_operation_unref(operation);
}

static inline ssize_t write_pulse(const pulse_device *self, const void *frames, size_t count)
{
    const size_t frame_size = self->server.stream->frame_size;
    if (!is_pulse_alive(self))
        return -1;
    count = smaller(count, pa_stream_writable_size(self->handle) / frame_size);
    if (count == 0)
        return 0;
    if (pa_stream_write(self->handle, frames, count * frame_size, NULL, 0, PA_SEEK_RELATIVE) < 0) {
        note_server_fault(&self->server);
        return -1;
    }
    exchange_with_server(&self->server);
    return (ssize_t)count;
}

static inline int drain_pulse(pulse_device *self)
{
    if (!self->is_draining)
        forget(pa_stream_drain(self->handle, note_drained, self));
    self->is_draining = true;
    return is_pulse_alive(self) ? self->has_drained : -1;
}

static inline void start_pulse(const pulse_device *self)
{
    forget(pa_stream_cork(self->handle, 0, NULL, NULL));
}

static inline ssize_t read_pulse(pulse_device *self, void *frames, size_t count)
{
    sound_stream *stream = self->server.stream;
    const void *bytes = NULL;
    size_t size = 0;
    if (!is_pulse_alive(self))
        return -1;
    while (pa_stream_peek(self->handle, &bytes, &size) == 0 && size > 0 && !bytes) {
        stream->gap += size / stream->frame_size;
        pa_stream_drop(self->handle);
    }
    if (size == 0)
        return 0;
    count = smaller(count, (size - self->taken) / stream->frame_size);
    memcpy(frames, (const char *)bytes + self->taken, count * stream->frame_size);
    self->taken += count * stream->frame_size;
    if (size - self->taken < stream->frame_size) {
        self->taken = 0;
        pa_stream_drop(self->handle);
    }
    return (ssize_t)count;
}
