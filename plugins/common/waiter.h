// Waits for several descriptors with a time limit, and holds no worker meanwhile.
#pragma once

#include "device.h"

#include <poll.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>
#include <unistd.h>

// A sink that is stopped goes on while its device or peer takes items, and these times say when it has ceased
// to.
static const double patience_after_progress = 1, patience_after_stop = 0.5;

typedef struct waiter {
    int epoll, timer; // Both are 0 until they are opened.
    double moved_at, stopped_at;
} waiter;

static inline danbi_status open_waiter(const kernel *k, waiter *self)
{
    self->epoll = epoll_create1(EPOLL_CLOEXEC);
    self->timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
    self->moved_at = monotonic_seconds();
    if (self->epoll < 0 || self->timer < 0 ||
        epoll_ctl(self->epoll, EPOLL_CTL_ADD, self->timer, &(struct epoll_event){.events = EPOLLIN}) != 0)
        return danbi_fail(k, "cannot make a timer: %s", strerror(errno));
    return DANBI_OK;
}

static inline void close_waiter(const waiter *self)
{
    if (self->epoll > 0)
        close(self->epoll);
    if (self->timer > 0)
        close(self->timer);
}

// Returns when a descriptor is ready, the time is up, or the run is stopped. Gives false if the run is
// cancelled or nothing reads this kernel any more.
static inline bool wait_for(const kernel *k, const waiter *self, const struct pollfd *descriptors,
                            size_t count, double seconds)
{
    const double span = fmin(fmax(seconds, 1e-6), 3600);
    const struct itimerspec alarm = {.it_value = {(time_t)span, (long)((span - floor(span)) * 1e9)}};
    timerfd_settime(self->timer, 0, &alarm, NULL);
    for (size_t i = 0; i < count; ++i)
        epoll_ctl(self->epoll, EPOLL_CTL_ADD, descriptors[i].fd,
                  &(struct epoll_event){.events = (uint16_t)descriptors[i].events});
    const bool goes_on = danbi_run_state(k) == DANBI_RUNNING
                             ? danbi_wait_fd(k, self->epoll, POLLIN) || danbi_run_state(k) == DANBI_STOPPING
                             : danbi_wait_fd_draining(k, self->epoll, POLLIN);
    for (size_t i = 0; i < count; ++i)
        epoll_ctl(self->epoll, EPOLL_CTL_DEL, descriptors[i].fd, NULL);
    return goes_on;
}

static inline bool wait_for_one(const kernel *k, const waiter *self, int fd, short events, double seconds)
{
    return wait_for(k, self, &(struct pollfd){.fd = fd, .events = events}, 1, seconds);
}

static inline void note_progress(waiter *self)
{
    self->moved_at = monotonic_seconds();
}

static inline double seconds_idle(const waiter *self)
{
    return monotonic_seconds() - self->moved_at;
}

// Tells a sink to give up, because the run is stopped and nothing takes its items.
static inline bool is_out_of_patience(const kernel *k, waiter *self)
{
    if (danbi_run_state(k) == DANBI_RUNNING)
        return false;
    if (self->stopped_at == 0)
        self->stopped_at = monotonic_seconds();
    return monotonic_seconds() > self->stopped_at + patience_after_stop &&
           seconds_idle(self) > patience_after_progress;
}

// Ends a sink that has given up, and counts the `lost` items and all that are still to come.
#define DROP_THE_REST(k, lost, name)                                                                         \
    ({                                                                                                       \
        uint64_t lost_ = (lost);                                                                             \
        for (size_t more_; (more_ = DISCARD_SOME((k)->in)) > 0;)                                             \
            lost_ += more_;                                                                                  \
        danbi_count_dropped(k, lost_);                                                                       \
        if (lost_ > 0 && danbi_run_state(k) != DANBI_CANCELLED)                                              \
            danbi_warn(k, "nothing takes the items at %s, so the last %llu are dropped", name,               \
                       (unsigned long long)lost_);                                                           \
        DANBI_DONE;                                                                                          \
    })
