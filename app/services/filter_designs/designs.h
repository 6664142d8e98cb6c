// The filter designs of the dsp pack, which are C, for the editor's plots. These are the very functions that
// the kernels run.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { most_filter_sections = 64 };

// A kernel's parameters by name. A truth value is a number.
typedef struct {
    void *context;
    double (*number)(void *context, const char *name);
    const char *(*text)(void *context, const char *name);
    void (*refuse)(void *context, const char *reason); // It is called if the design cannot be made.
    double rate;                                       // by which the frequencies count
} filter_request;

// Fills in the `length` taps of a dsp.fir, or gives false.
bool design_filter_taps(const filter_request *request, double *taps, size_t length);

// Fills in b0, b1, b2, a0, a1 and a2 of each section of the kernel "iir", "dc_block" or "deemphasis", and
// gives their number, which is 0 after a refusal. `rows` has room for most_filter_sections.
size_t design_filter_sections(const char *kernel, const filter_request *request, double *rows);

#ifdef __cplusplus
}
#endif
