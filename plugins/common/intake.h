// A thread that keeps reading a device however late the graph is, and a ring from which the kernel pushes
// what it has read. So what does not fit is counted exactly. The kernel's file first names its output's type
// `item`.
#pragma once

#include "device.h"
#include "thread.h"

#include <poll.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <unistd.h>

// The thread looks at least this often whether it is to end.
enum { intake_poll_ms = 50 };

typedef struct intake {
    void *(*read_device)(void *);
    void *device;
    unsigned char *ring;
    size_t frame, capacity; // Both count items.
    int bell;               // The thread rings this when the kernel has something to do.
    pthread_t thread;
    bool has_thread, has_pushed;
    atomic_bool is_closing;

    pthread_mutex_t lock; // It guards the fields below.
    pthread_cond_t has_room;
    size_t start, held;
    uint64_t dropped;
    bool has_ended;
    char failure[message_size], warning[message_size];
} intake;

// `read_device(device)` runs in the thread from the first firing on, and returns once `is_closing` is set.
static inline danbi_status open_intake(const kernel *k, intake *self, size_t frame, size_t frames,
                                       void *(*read_device)(void *), void *device)
{
    self->read_device = read_device;
    self->device = device;
    self->frame = frame;
    self->capacity = frame * frames;
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->has_room, NULL);
    self->ring = malloc(self->capacity * sizeof(item));
    self->bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return self->ring && self->bell >= 0 ? DANBI_OK
                                         : danbi_fail(k, "cannot make a buffer: %s", strerror(errno));
}

static inline void close_intake(const kernel *k, intake *self)
{
    if (!self->read_device)
        return;
    pthread_mutex_lock(&self->lock);
    self->is_closing = true;
    pthread_cond_signal(&self->has_room);
    pthread_mutex_unlock(&self->lock);
    if (self->has_thread)
        pthread_join(self->thread, NULL);
    danbi_count_dropped(k, self->dropped);
    if (self->bell >= 0)
        close(self->bell);
    free(self->ring);
}

// ---- The thread's side ----

static inline void intake_wake(const intake *self)
{
    eventfd_write(self->bell, 1);
}

// Gives the room that comes next in the ring, and cuts `count` to it. That is 0 if the ring is full, unless
// it `waits`.
static inline void *intake_reserve(intake *self, size_t *count, bool waits)
{
    pthread_mutex_lock(&self->lock);
    while (waits && self->held == self->capacity && !self->is_closing)
        pthread_cond_wait(&self->has_room, &self->lock);
    if (self->held == 0) // The start of the ring is still in the cache.
        self->start = 0;
    const size_t end = (self->start + self->held) % self->capacity;
    *count = smaller(*count, smaller(self->capacity - self->held, self->capacity - end));
    pthread_mutex_unlock(&self->lock);
    return self->ring + end * sizeof(item);
}

// Adds `count` items that are in that room. The kernel is woken once the ring holds `worth_waking`.
static inline void intake_commit(intake *self, size_t count, size_t worth_waking)
{
    pthread_mutex_lock(&self->lock);
    self->held += count;
    const bool wakes = self->held >= worth_waking;
    pthread_mutex_unlock(&self->lock);
    if (wakes)
        intake_wake(self);
}

static inline void intake_count_dropped(intake *self, uint64_t count)
{
    pthread_mutex_lock(&self->lock);
    self->dropped += count;
    pthread_mutex_unlock(&self->lock);
}

// Copies in `count` items, which are whole frames. What finds no room is dropped, unless it `waits`.
static inline void intake_put(intake *self, const void *items, size_t count, bool waits)
{
    for (size_t done = 0, part; done < count; done += part) {
        part = count - done;
        void *room = intake_reserve(self, &part, waits);
        if (part == 0) {
            intake_count_dropped(self, waits ? 0 : count - done);
            return;
        }
        memcpy(room, (const unsigned char *)items + done * sizeof(item), part * sizeof(item));
        intake_commit(self, part, 1);
    }
}

__attribute__((format(printf, 2, 3))) static inline void intake_warn(intake *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    pthread_mutex_lock(&self->lock);
    vsnprintf(self->warning, sizeof self->warning, format, arguments);
    pthread_mutex_unlock(&self->lock);
    va_end(arguments);
    intake_wake(self);
}

// Ends the stream after what the ring holds. The run then fails, unless `failure` is empty.
static inline void *intake_end(intake *self, const char *failure)
{
    pthread_mutex_lock(&self->lock);
    self->has_ended = true;
    snprintf(self->failure, sizeof self->failure, "%s", failure);
    pthread_mutex_unlock(&self->lock);
    intake_wake(self);
    return NULL;
}

// ---- The kernel's side ----

// This is the whole of the kernel's firing.
static inline danbi_status push_from_intake(const kernel *k, intake *self)
{
    if (!self->has_thread) {
        self->has_thread = start_thread(k, &self->thread, self->read_device, self->device);
        if (!self->has_thread)
            return DANBI_FAILED;
        danbi_expect_items(k->out, DANBI_ENDLESS);
    }
    eventfd_read(self->bell, &(eventfd_t){0});
    char warning[message_size];
    pthread_mutex_lock(&self->lock);
    const size_t start = self->start, count = smaller(self->held, self->capacity - start);
    const uint64_t dropped = self->dropped;
    const bool has_ended = self->has_ended;
    memcpy(warning, self->warning, sizeof warning);
    self->dropped = 0;
    self->warning[0] = '\0';
    pthread_mutex_unlock(&self->lock);

    danbi_count_dropped(k, dropped);
    if (warning[0])
        danbi_warn(k, "%s", warning);
    if (count == 0 && has_ended)
        return self->failure[0] ? fail_source(k, self->has_pushed, self->failure) : DANBI_DONE;
    if (count == 0)
        return danbi_wait_fd(k, self->bell, POLLIN) ? DANBI_OK : DANBI_DONE;

    // A long backlog goes in parts, so that the thread gets room, and a live change its turn.
    const size_t part = smaller(count, (4 * items_per_call(sizeof(item)) / self->frame + 1) * self->frame);
    const bool is_pushed = PUSH_FRAMES(k->out, self->ring + start * sizeof(item), part, self->frame);
    if (!is_pushed)
        return DANBI_DONE;
    self->has_pushed = true;
    pthread_mutex_lock(&self->lock);
    self->start = (start + part) % self->capacity;
    self->held -= part;
    pthread_cond_signal(&self->has_room);
    pthread_mutex_unlock(&self->lock);
    return DANBI_OK;
}
