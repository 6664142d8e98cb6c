// What the kernels of devices and sockets share. The kernel's file first names its struct `kernel`.
#pragma once

#include "clock.h"
#include "streams.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { message_size = 512 };

// After this long, a kernel says what it waits for: a peer, or a radio that has fallen silent.
static const double seconds_until_mention = 2;

// A device moves this many seconds of signal at a time.
static inline double period_seconds(const kernel *k)
{
    return fmin(danbi_latency(k) / 5, 0.1);
}

// A source that cannot wait holds this many seconds of signal beyond its queue, and drops the rest.
static inline double backlog_seconds(const kernel *k)
{
    return fmin(fmax(2 * danbi_latency(k), 0.1), 5);
}

// Gives at least one frame.
static inline size_t frames_in(double seconds, double sample_rate)
{
    return (size_t)fmin(fmax(seconds * sample_rate, 1), 1e8);
}

// Measures the gaps in a device's stream by the system's clock, where the device only says that there was
// one.
typedef struct gap_meter {
    double started_at; // This is 0 before the first start.
    uint64_t started_after;
} gap_meter;

// Notes that the device starts, or starts again, after `frames` in all. Gives the frames that it has missed.
static inline uint64_t measure_gap(gap_meter *self, uint64_t frames, double sample_rate)
{
    const gap_meter before = *self;
    *self = (gap_meter){monotonic_seconds(), frames};
    const double due = (self->started_at - before.started_at) * sample_rate;
    return before.started_at == 0 ? 0 : (uint64_t)fmax(due - (double)(frames - before.started_after), 1);
}

// Waits for `least` items, and reserves up to `most`. There are fewer only at the end of the stream.
#define POP_AT_LEAST(in, least, most, count)                                                                 \
    ({                                                                                                       \
        const __typeof__(*(in)->danbi_item) *items_ = danbi_reserve_pop_available(in, most, count);          \
        if (items_ && *(count) < (least)) {                                                                  \
            danbi_commit_pop_some(in, 0);                                                                    \
            items_ = danbi_reserve_pop_up_to(in, least, count);                                              \
        }                                                                                                    \
        items_;                                                                                              \
    })

// Pushes whole frames as room appears, so that a stop never cuts one. False if the source is to end.
#define PUSH_FRAMES(out, bytes, count, frame)                                                                \
    ({                                                                                                       \
        const unsigned char *next_ = (bytes);                                                                \
        size_t left_ = (count), room_ = 0;                                                                   \
        while (left_ > 0) {                                                                                  \
            void *window_ = danbi_reserve_push_available(out, left_, &room_);                                \
            if (!window_)                                                                                    \
                break;                                                                                       \
            room_ -= room_ % (frame);                                                                        \
            if (room_ == 0) {                                                                                \
                danbi_commit_push_some(out, 0);                                                              \
                room_ = (frame);                                                                             \
                window_ = danbi_reserve_push(out, room_);                                                    \
                if (!window_)                                                                                \
                    break;                                                                                   \
            }                                                                                                \
            memcpy(window_, next_, room_ * sizeof *(out)->danbi_item);                                       \
            danbi_commit_push_some(out, room_);                                                              \
            next_ += room_ * sizeof *(out)->danbi_item;                                                      \
            left_ -= room_;                                                                                  \
        }                                                                                                    \
        left_ == 0;                                                                                          \
    })

// Fails the run because a source has lost its device or peer. Old outputs give way only to a real recording.
static inline danbi_status fail_source(const kernel *k, bool has_pushed, const char *message)
{
    return has_pushed ? danbi_fail_draining(k, "%s", message) : danbi_fail(k, "%s", message);
}

// Defines `init` and `finish` from two functions of the kernel's file, and gives the kernel no state unless
// it `is_used`. `close_state` also follows an `open_state` that failed, or that gave DANBI_DONE to do
// without. NOLINTBEGIN(bugprone-macro-parentheses): `State` is a type
#define DEFINE_DEVICE_HOOKS(function, State, is_used, open_state, close_state)                               \
    danbi_status function##_finish(const kernel *k)                                                          \
    {                                                                                                        \
        if (k->state)                                                                                        \
            close_state(k, k->state);                                                                        \
        free(k->state);                                                                                      \
        return DANBI_OK;                                                                                     \
    }                                                                                                        \
                                                                                                             \
    danbi_status function##_init(kernel *k)                                                                  \
    {                                                                                                        \
        k->state = (is_used) ? calloc(1, sizeof(State)) : NULL;                                              \
        if ((is_used) && !k->state)                                                                          \
            return danbi_fail(k, "out of memory");                                                           \
        const danbi_status status = k->state ? open_state(k, k->state) : DANBI_DONE;                         \
        if (status != DANBI_OK) {                                                                            \
            function##_finish(k);                                                                            \
            k->state = NULL;                                                                                 \
            danbi_can_wait(k); /* A source with no device loses nothing, so its queue may be short. */       \
        }                                                                                                    \
        return status == DANBI_FAILED ? DANBI_FAILED : DANBI_OK;                                             \
    }
// NOLINTEND(bugprone-macro-parentheses)
