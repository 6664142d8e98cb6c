// A compiled loop is one generated C function that fires several block kernels in turn, with their code
// inlined and their items in local variables. Only generated code and the runtime use this header.
//
// One pass through the loop's steps is a lap. A lap leaves each queue inside the loop as full as it found it.
#ifndef DANBI_LOOP_H
#define DANBI_LOOP_H

#include <danbi/program.h>

#ifdef __cplusplus
extern "C" {
#endif

// One call of a loop's function.
typedef struct danbi_laps {
    // Each member's struct has `first` and its ports set as for one long call. A member that only copies has
    // a danbi_copy in place of its struct.
    void *const *kernels;
    const bool *is_tight; // This says of each link of a cycle whether it holds no more than `held` items.

    // The loop stores a member's mark before it calls that member, so that a crash names the right kernel.
    const void *const *marks;
    const void **running;

    // The loop makes `count` laps. If a call does not return DANBI_OK, the loop lowers `count` to the laps
    // that are complete, and gives that call's step and result.
    size_t count;
    size_t step;
    danbi_status status;
} danbi_laps;

typedef struct danbi_copy {
    const void *in;
    void *out;
} danbi_copy;

typedef struct danbi_loop_step {
    size_t member, firings;
} danbi_loop_step;

// A queue between two members. In a cycle, its items are also stored in the queue, and else only counted.
typedef struct danbi_loop_link {
    size_t writer, output, reader, input;
    size_t held;   // The queue must hold this many items when a lap starts.
    bool is_exact; // It must not hold more.
} danbi_loop_link;

typedef struct danbi_loop {
    // This gives false, and fires nothing, if a rate is not the one that the loop was compiled for.
    bool (*run)(danbi_laps *laps);
    size_t member_count;
    const danbi_loop_step *steps;
    size_t step_count;
    const danbi_loop_link *links;
    size_t link_count;
} danbi_loop;

// Offers a loop for the kernels with these names, one for each member. The list is copied.
void danbi_add_loop(danbi_graph *graph, const danbi_loop *loop, const char *const *kernels);

// ---- What a loop's function uses ----

// The assignment changes nothing, but lets the compiler treat the rate as a constant.
#define DANBI_ASSUME(rate, value)                                                                            \
    do {                                                                                                     \
        if ((rate) != (value))                                                                               \
            return false;                                                                                    \
        (rate) = (value);                                                                                    \
    } while (0)

// The items may overlap if `to` comes first.
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a type
#define DANBI_COPY_NUMBERS(item, to, from, count)                                                            \
    for (size_t danbi_i = 0; danbi_i < (count); ++danbi_i)                                                   \
    ((item *)(to))[danbi_i] = ((const item *)(from))[danbi_i]
#define DANBI_COPY_RECORDS(item, to, from, count) __builtin_memmove(to, from, (count) * sizeof(item))

// Hides how a kernel has computed these floats from the next one. The compiler would else fold a negation
// into the next kernel's sum, which changes the sign of a NaN.
#if defined(__x86_64__)
#define DANBI_FLOAT_REGISTER "+x"
#elif defined(__aarch64__)
#define DANBI_FLOAT_REGISTER "+w"
#else
#define DANBI_FLOAT_REGISTER "+m"
#endif
#define DANBI_HIDE_FLOATS(item, first, count)                                                                \
    for (size_t danbi_i = 0; danbi_i < (count); ++danbi_i)                                                   \
    __asm__("" : DANBI_FLOAT_REGISTER(((item *)(first))[danbi_i]))
// NOLINTEND(bugprone-macro-parentheses)

// An atomic store would make the compiler forget what memory holds, so only a sanitizer, which would report
// the supervisor's read, gets one. The empty statements keep instructions from being scheduled past the mark.
static inline void danbi_mark(const void **running, const void *mark)
{
#ifdef DANBI_FUSED
    __asm__ volatile("" ::);
    *(const void *volatile *)running = mark;
    __asm__ volatile("" ::);
#else
    __atomic_store_n(running, mark, __ATOMIC_RELAXED);
#endif
}

static inline bool danbi_stop_laps(danbi_laps *laps, size_t lap, size_t step, danbi_status status)
{
    laps->count = lap;
    laps->step = step;
    laps->status = status;
    return true;
}

#ifdef __cplusplus
}
#endif

#endif
