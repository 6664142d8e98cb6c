// Talks to the desktop's sound server: PulseAudio, or PipeWire in its place.
#pragma once

#include "sound.h"

#include <pulse/pulseaudio.h>

typedef struct pulse_server {
    pa_mainloop *loop;
    pa_context *context;
    sound_stream *stream;
} pulse_server;

// The main loop never sleeps. It leaves its descriptors with the stream, so that a kernel can wait for them.
static inline int note_descriptors(struct pollfd *descriptors, unsigned long count, int timeout, void *stream)
{
    (void)timeout;
    sound_stream *self = stream;
    self->descriptor_count = smaller(count, most_descriptors);
    memcpy(self->descriptors, descriptors, self->descriptor_count * sizeof *descriptors);
    return poll(descriptors, count, 0);
}

static inline void exchange_with_server(const pulse_server *self)
{
    while (pa_mainloop_iterate(self->loop, 0, NULL) > 0)
        continue;
}

static inline bool note_server_fault(const pulse_server *self)
{
    const int cause = pa_context_errno(self->context);
    self->stream->fault = cause == PA_ERR_NOENTITY ? "the sound server has no such device"
                          : cause == PA_ERR_KILLED ? "it was unplugged, or the sound server has removed it"
                          : cause == PA_ERR_CONNECTIONTERMINATED ? "the sound server has ended"
                                                                 : pa_strerror(cause);
    return false;
}

// Waits a moment for an answer that was asked for at `since`. False if it is overdue, or the run is stopped.
static inline bool await_server(const kernel *k, const pulse_server *self, double since)
{
    if (danbi_run_state(k) != DANBI_RUNNING || monotonic_seconds() > since + 5) {
        self->stream->fault = "the sound server does not answer";
        return false;
    }
    poll(self->stream->descriptors, self->stream->descriptor_count, 20);
    exchange_with_server(self);
    return true;
}

static inline bool connect_to_server(const kernel *k, pulse_server *self, sound_stream *stream)
{
    self->stream = stream;
    self->loop = pa_mainloop_new();
    self->context = self->loop ? pa_context_new(pa_mainloop_get_api(self->loop), "DANBI") : NULL;
    if (!self->context) {
        stream->fault = "out of memory";
        return false;
    }
    pa_mainloop_set_poll_func(self->loop, note_descriptors, stream);
    if (pa_context_connect(self->context, NULL, PA_CONTEXT_NOAUTOSPAWN, NULL) < 0)
        return note_server_fault(self);
    exchange_with_server(self);
    for (const double since = monotonic_seconds(); pa_context_get_state(self->context) != PA_CONTEXT_READY;) {
        if (!PA_CONTEXT_IS_GOOD(pa_context_get_state(self->context)))
            return note_server_fault(self);
        if (!await_server(k, self, since))
            return false;
    }
    return true;
}

static inline void leave_server(pulse_server *self)
{
    if (self->context) {
        pa_context_disconnect(self->context);
        pa_context_unref(self->context);
    }
    if (self->loop)
        pa_mainloop_free(self->loop);
    *self = (pulse_server){0};
}
