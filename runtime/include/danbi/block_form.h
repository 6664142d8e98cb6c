// Lets a dynamic source or sink of a pack run as a parallel block kernel, where its parameters allow that.
//
// A kernel that may meet a pipe must be dynamic, so that it can wait. On a regular file it need not, and as a
// block kernel it runs on all workers and is fused with its neighbour. Such a kernel has one port, and
// defines
//
//     const danbi_block_form *FUNCTION_block_form(const FUNCTION_kernel *k);
//
// The runtime calls this once, before any init, when only the paths among `k->params` are sure to be set. It
// may call only danbi_is_plain_file. NULL leaves the kernel dynamic.
#ifndef DANBI_BLOCK_FORM_H
#define DANBI_BLOCK_FORM_H

#include <danbi/kernel.h>

#include <sys/types.h>

#ifdef __cplusplus
extern "C" {
#endif

// These take the place of the kernel's own two functions, and `finish` stays. A firing moves one item.
typedef struct danbi_block_form {
    void (*init)(void); // danbi_status init(FUNCTION_kernel *k)
    void (*fire)(void); // danbi_status fire(const FUNCTION_kernel *k, size_t n)
} danbi_block_form;

#define DANBI_BLOCK_FORM(init, fire) {(void (*)(void))(init), (void (*)(void))(fire)}

// In the block form's `fire`, the port's field holds the window of `n` items, which this gives.
#define danbi_block_items(port) ((__typeof__((port)->danbi_item))(port))

// Whether the path leads to a regular file, or to none yet, and not through a descriptor such as /dev/stdout.
bool danbi_is_plain_file(const char *path);

// Does what pwrite does, for a sink that stores item i at i times its size in a file of danbi_open_output.
// If the run breaks off, the runtime cuts that file before the first item that is missing.
#define danbi_write_at(k, fd, bytes, size, place)                                                            \
    danbi_firing_write_at((k)->danbi_self, fd, bytes, size, place)

ssize_t danbi_firing_write_at(danbi_firing *firing, int fd, const void *bytes, size_t size, off_t place);

#ifdef __cplusplus
}
#endif

#endif
