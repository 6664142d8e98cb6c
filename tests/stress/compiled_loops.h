// The loops that write_loops.cpp has generated for the first recipes of fusable_recipe(). This header is C
// too.
#ifndef COMPILED_LOOPS_H
#define COMPILED_LOOPS_H

#include <danbi/loop.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { recipes_with_loops = 64 };

typedef struct offered_loop {
    uint64_t recipe;
    const danbi_loop *loop;
    const char *const *kernels;
} offered_loop;

extern const offered_loop offered_loops[];
extern const size_t offered_loop_count;

// This has the layout of the test graphs' struct Block, under the names that generated code uses.
typedef struct node_kernel {
    DANBI_KERNEL_HEAD;
    const void *behaviour;
    const int64_t *in0, *in1, *in2;
    int64_t *out0, *out1, *out2;
    struct {
        struct {
            size_t pop, peek;
        } in0, in1, in2;
        struct {
            size_t push;
        } out0, out1, out2;
    } rates;
    int64_t live_params[6];
} node_kernel;

danbi_status node_fire(const node_kernel *k, size_t n);

#ifdef __cplusplus
}
#endif

#endif
