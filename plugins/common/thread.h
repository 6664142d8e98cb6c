// Starts a kernel's own thread. The kernel's file first names its struct `kernel`.
#pragma once

#include <pthread.h>
#include <signal.h>
#include <string.h>

// Gives false once it has failed the run.
static inline bool start_thread(const kernel *k, pthread_t *thread, void *(*body)(void *), void *state)
{
    sigset_t all, before; // The run's signals are not for this thread, nor for those that it starts.
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int cause = pthread_create(thread, NULL, body, state);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (cause != 0)
        danbi_fail(k, "cannot start a thread: %s", strerror(cause));
    return cause == 0;
}
