// Passes its items on, and misbehaves at a negative one as `mood` says.
#include "moody.gen.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

danbi_status moody_fire(const moody_kernel *k, size_t n)
{
    const char *mood = k->params.mood;
    for (size_t i = 0; i < n; ++i) {
        k->out[i] = k->in[i];
        if (k->in[i] >= 0)
            continue;
        if (strcmp(mood, "fails") == 0)
            return danbi_fail(k, "item %d is negative", (int)(k->first + i));
        if (strcmp(mood, "ends") == 0)
            return danbi_done_after(k, i);
        if (strcmp(mood, "crashes") == 0 || strcmp(mood, "is killed") == 0)
            raise(*mood == 'c' ? SIGSEGV : SIGKILL);
        if (strcmp(mood, "warns") == 0) {
            fputs("a line of its own\n", stderr);
            danbi_warn(k, "an item is negative");
        }
        if (strcmp(mood, "hangs") == 0) {
            printf("%d\n", getpid());
            fflush(stdout);
            for (;;)
                pause();
        }
    }
    return DANBI_OK;
}
