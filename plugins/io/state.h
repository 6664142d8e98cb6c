// The life of an io kernel's state. With an empty `path` it has none.
#pragma once

#include <stdlib.h>

// Defines `init` and `finish` from two functions of the kernel's file. `close_state` also follows an
// `open_state` that failed.
#define IO_DEFINE_HOOKS(function, State, open_state, close_state)                                            \
    IO_DEFINE_HOOKS_WITH(function, State, open_state, close_state, DANBI_OK)

// The same for a reader that describes its port `out`. Without a file, nothing has to wait for that.
#define IO_DEFINE_DESCRIBING_HOOKS(function, State, open_state, close_state)                                 \
    IO_DEFINE_HOOKS_WITH(function, State, open_state, close_state, danbi_describe(k, out, &(danbi_signal){0}))

// The same for a block source, which makes this many firings without a file.
#define IO_DEFINE_BLOCK_HOOKS(function, State, open_state, close_state, firings)                             \
    IO_DEFINE_HOOKS_WITH(function, State, open_state, close_state, (danbi_set_firings(k, firings), DANBI_OK))

// NOLINTBEGIN(bugprone-macro-parentheses): `State` is a type
#define IO_DEFINE_HOOKS_WITH(function, State, open_state, close_state, without_file)                         \
    danbi_status function##_finish(const function##_kernel *k)                                               \
    {                                                                                                        \
        const danbi_status status = k->state ? close_state(k, k->state) : DANBI_OK;                          \
        free(k->state);                                                                                      \
        return status;                                                                                       \
    }                                                                                                        \
                                                                                                             \
    danbi_status function##_init(function##_kernel *k)                                                       \
    {                                                                                                        \
        if (k->params.path[0] == '\0')                                                                       \
            return without_file;                                                                             \
        k->state = calloc(1, sizeof(State));                                                                 \
        if (!k->state)                                                                                       \
            return danbi_fail(k, "out of memory");                                                           \
        const danbi_status status = open_state(k, k->state);                                                 \
        if (status != DANBI_OK)                                                                              \
            function##_finish(k);                                                                            \
        return status;                                                                                       \
    }
// NOLINTEND(bugprone-macro-parentheses)
