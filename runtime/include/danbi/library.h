// Runs a graph inside a host program, which pushes and pops at the graph's own ports. `danbi export
// --library` wraps these calls in typed ones, whose header says what each does.
//
// Nothing here installs a signal handler, prints or exits. Any thread may make any call but danbi_free at
// any time.
#ifndef DANBI_LIBRARY_H
#define DANBI_LIBRARY_H

#include <danbi/program.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct danbi_instance danbi_instance;

typedef struct danbi_instance_options {
    size_t size;               // Set this to sizeof(danbi_instance_options).
    const char *const *params; // Each is "NAME=VALUE", and NULL ends the list.
    size_t workers;            // Zero chooses the default, here and in all other fields.
    size_t memory_limit;
    bool strict;
    const char *folder;                // Relative paths among the defaults start from here.
    const danbi_signal *const *inputs; // This has one description for each input, or NULL for an unknown one.
    double latency;                    // These three are as the flags of the same names.
    const char *record_changes, *replay_changes;
} danbi_instance_options;

// Returns once the init hooks have run, but for kernels that wait for a description, or the run has failed.
// Gives NULL only if there is no memory. `program` must outlive the instance. `defaults` and `options` may be
// NULL, and are copied.
danbi_instance *danbi_start(const danbi_program *program, const char *const *defaults,
                            const danbi_instance_options *options);

// Ports are numbered in the order of danbi_add_input and danbi_add_output. Both calls give the items moved,
// or -1 if none can ever be again. A negative timeout waits for ever. `items` is used only during the call.
ptrdiff_t danbi_push(danbi_instance *instance, size_t port, const void *items, size_t count, int timeout_ms);
ptrdiff_t danbi_pop(danbi_instance *instance, size_t port, void *items, size_t most, int timeout_ms);
void danbi_close(danbi_instance *instance, size_t port);

// Copies an output's description. Gives 1, or 0 if that is not settled in time, or -1 if it never will be.
int danbi_signal_at(danbi_instance *instance, size_t port, danbi_signal *signal, int timeout_ms);

// Changes live parameters together. Each assignment is "NAME=VALUE", and NULL ends the list. Gives 0 once
// they are taken, so that items pushed from then on meet them. Gives 2 if they are refused: the run goes on
// as it was, and danbi_messages has the reason. No kernel of this instance may call it.
int danbi_set(danbi_instance *instance, const char *const *assignments);

// Changes one live parameter to `size` bytes that are a value of `type`, such as "f64", "f32[]" or "string".
// It is otherwise like danbi_set.
int danbi_set_value(danbi_instance *instance, const char *name, const char *type, const void *items,
                    size_t size);

// danbi_stop ends the sources and lets the graph drain, and danbi_cancel ends every wait. Neither waits.
void danbi_stop(danbi_instance *instance);
void danbi_cancel(danbi_instance *instance);

// Both give the exit status that a program would have. danbi_instance_status gives it as things stand, and
// danbi_wait first closes all ports and waits for the end.
int danbi_instance_status(danbi_instance *instance);
int danbi_wait(danbi_instance *instance);

// Copies the warnings and errors so far into `text`, and gives their whole length, as snprintf does.
size_t danbi_messages(danbi_instance *instance, char *text, size_t size);

// Cancels the run, waits for its end, and frees the instance. No other call on it may overlap or follow.
void danbi_free(danbi_instance *instance);

// Only wiring code may call this. It is danbi_map_buffer for a file that is not raw. `reader` is a graph with
// the parameter `path` and one output, which gives the items. It runs to its end, once, however often it is
// named.
const void *danbi_read_buffer(danbi_graph *graph, const danbi_program *reader, const char *path,
                              size_t item_size, size_t *count);

#ifdef __cplusplus
}
#endif

#endif
