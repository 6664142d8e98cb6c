// The runtime's side of kernels in C++ and Python. Only generated code uses this header.
#ifndef DANBI_LANGUAGES_H
#define DANBI_LANGUAGES_H

#include <danbi/program.h>

#ifdef __cplusplus
extern "C" {
#endif

// Calls entry(k, argument), which is written in C++ in `file`. An exception that leaves it fails the run with
// its text and the place where it was thrown. An entry that takes only `k` ignores the argument.
danbi_status danbi_call_cpp(danbi_entry entry, const void *k, uintptr_t argument, const char *file);

// Says where a parameter or a buffer stands in the kernel's struct.
typedef struct danbi_python_value {
    size_t item_size; // This is 0 for a string.
    size_t field;
    size_t count_field; // This is 0 unless the value is an array.
} danbi_python_value;

typedef struct danbi_python_function {
    const char *file;      // In an export, this path is relative to the export's folder.
    const char *header;    // Set this to DANBI_LANGUAGES_HEADER, which leads to the runtime's folder.
    const char *interface; // This Python literal has the names and types of the ports and values.
    const danbi_python_value *values; // The parameters come first, and then the buffers.
    size_t param_count, buffer_count;
} danbi_python_function;

static const char DANBI_LANGUAGES_HEADER[] __attribute__((unused)) = __FILE__;

// Makes all queues from now on such that an interpreter's process can map them.
void danbi_share_queues(void);

// These are the functions of a Python kernel. The first starts its interpreter, and the last ends it.
danbi_status danbi_python_init(void *k, const danbi_python_function *function);
danbi_status danbi_python_fire(const void *k, size_t n); // A dynamic kernel passes 0.
danbi_status danbi_python_check_change(const void *k);
danbi_status danbi_python_change(const void *k);
danbi_status danbi_python_finish(const void *k);

#ifdef __cplusplus
}
#endif

#endif
