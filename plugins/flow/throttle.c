// flow.throttle: waits on a timer, so that it holds no worker.
#include "flow_throttle.gen.h"

#include "../common/clock.h"
#include "../common/streams.h"

#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/timerfd.h>
#include <unistd.h>

static const double longest_burst = 0.0125;
static const double longest_wait = 0.1;     // a new rate takes effect only between firings
static const double catch_up_seconds = 0.1; // a longer stall is not made up for

typedef struct pace {
    int timer;
    double due;     // of the next item; 0 before the first
    size_t allowed; // what is left of the present burst
} pace;

danbi_status flow_throttle_init(flow_throttle_kernel *k)
{
    pace *self = calloc(1, sizeof *self);
    if (!self)
        return danbi_fail(k, "out of memory");
    self->timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
    if (self->timer < 0) {
        free(self);
        return danbi_fail(k, "cannot make a timer: %s", strerror(errno));
    }
    k->state = self;
    danbi_set_pace(k, k->params.rate);
    return DANBI_OK;
}

// What is left of the last burst's time passes at the new rate.
danbi_status flow_throttle_change(const flow_throttle_kernel *k, const flow_throttle_kernel *old)
{
    pace *self = k->state;
    const double time = monotonic_seconds();
    if (self->due > 0)
        self->due = time + fmax(self->due - time, 0) * old->params.rate / k->params.rate;
    self->allowed = 0;
    danbi_set_pace(k, k->params.rate);
    return DANBI_OK;
}

// A burst may be larger than the queues, and then passes in several firings with no wait between them.
danbi_status flow_throttle_fire(const flow_throttle_kernel *k)
{
    pace *self = k->state;
    bool is_paced = danbi_run_state(k) == DANBI_RUNNING; // a run that is stopping drains at full speed
    if (is_paced && self->allowed == 0 && self->due > monotonic_seconds()) {
        const double until = fmin(self->due, monotonic_seconds() + longest_wait);
        const struct itimerspec alarm = {.it_value = {(time_t)until, (long)((until - floor(until)) * 1e9)}};
        if (timerfd_settime(self->timer, TFD_TIMER_ABSTIME, &alarm, NULL) != 0)
            return danbi_fail(k, "cannot set a timer: %s", strerror(errno));
        is_paced = danbi_wait_fd(k, self->timer, POLLIN);
        if (is_paced && until < self->due)
            return DANBI_OK;
    }
    if (self->allowed == 0)
        self->allowed =
            (size_t)fmin(fmax(k->params.rate * fmin(danbi_latency(k) / 4, longest_burst), 1), 1e9);
    const size_t count = PASS_SOME(k->in, k->out, is_paced ? self->allowed : SIZE_MAX);
    self->allowed -= smaller(count, self->allowed);
    self->due = fmax(self->due, monotonic_seconds() - (self->due > 0 ? catch_up_seconds : 0)) +
                (double)count / k->params.rate;
    return count > 0 ? DANBI_OK : DANBI_DONE;
}

danbi_status flow_throttle_finish(const flow_throttle_kernel *k)
{
    pace *self = k->state;
    close(self->timer);
    free(self);
    return DANBI_OK;
}
