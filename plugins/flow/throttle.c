// flow.throttle: waits on a timer, so that it holds no worker.
#include "flow_throttle.gen.h"

#include "../common/streams.h"

#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/timerfd.h>
#include <unistd.h>

static const double burst_seconds = 0.01;
static const double catch_up_seconds = 0.1; // a longer stall is not made up for

typedef struct pace {
    int timer;
    double due; // of the next item; 0 before the first
} pace;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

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
    return DANBI_OK;
}

danbi_status flow_throttle_fire(const flow_throttle_kernel *k)
{
    pace *self = k->state;
    const double due = self->due;
    const struct itimerspec alarm = {.it_value = {(time_t)due, (long)((due - floor(due)) * 1e9)}};
    bool is_paced = danbi_run_state(k) == DANBI_RUNNING; // a run that is stopping drains at full speed
    if (is_paced && due > now()) {
        if (timerfd_settime(self->timer, TFD_TIMER_ABSTIME, &alarm, NULL) != 0)
            return danbi_fail(k, "cannot set a timer: %s", strerror(errno));
        is_paced = danbi_wait_fd(k, self->timer, POLLIN);
    }
    const size_t burst = (size_t)fmin(fmax(k->params.rate * burst_seconds, 1), 1e9);
    const size_t count = PASS_SOME(k->in, k->out, is_paced ? burst : SIZE_MAX);
    self->due = fmax(due, now() - (due > 0 ? catch_up_seconds : 0)) + (double)count / k->params.rate;
    return count > 0 ? DANBI_OK : DANBI_DONE;
}

danbi_status flow_throttle_finish(const flow_throttle_kernel *k)
{
    pace *self = k->state;
    close(self->timer);
    free(self);
    return DANBI_OK;
}
