// A dynamic source and a blocking sink: descriptors, waiting for any input, and failing.
#include "letters.gen.h"
#include "report.gen.h"

#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

danbi_status letters_fire(const letters_kernel *k)
{
    size_t left = strlen(k->params.text);
    danbi_expect_items(k->out, left);
    for (const char *next = k->params.text; left > 0;) {
        size_t count = 0;
        uint8_t *y = danbi_wait_fd(k, STDOUT_FILENO, POLLOUT)
                         ? danbi_reserve_push_available(k->out, left, &count)
                         : NULL;
        if (!y)
            break;
        memcpy(y, next, count);
        danbi_commit_push(k->out);
        next += count;
        left -= count;
    }
    return DANBI_DONE;
}

static uint8_t title[256];
static size_t title_size;
static int64_t squares;

danbi_status report_fire(const report_kernel *k)
{
    size_t count = 0;
    if (k->params.fail)
        return danbi_fail(k, "asked to fail, with %d", 42);
    switch (danbi_wait_any(k->title, k->numbers, k->squares)) {
    case 0:
        title[title_size++ % sizeof title] = *danbi_reserve_pop_available(k->title, 8, &count);
        danbi_commit_pop_some(k->title, 1);
        return DANBI_OK;
    case 1:
        if (danbi_wait_fd_draining(k, STDOUT_FILENO, POLLOUT))
            printf("%" PRId64 "\n", *danbi_reserve_pop(k->numbers, 1));
        danbi_commit_pop(k->numbers);
        return DANBI_OK;
    case 2:
        squares += *danbi_reserve_pop(k->squares, 1);
        danbi_commit_pop(k->squares);
        return DANBI_OK;
    default:
        return DANBI_DONE;
    }
}

danbi_status report_finish(const report_kernel *k)
{
    if (danbi_run_state(k) == DANBI_RUNNING)
        printf("%.*s\ncrc %lx, squares %" PRId64 "\n", (int)title_size, (const char *)title,
               crc32(0, title, title_size), squares);
    return DANBI_OK;
}
