// Generated wiring code describes a graph to the runtime through this header, and starts it.
//
// Only the program's `wire` function and its kernels' settle functions may make the calls that take a
// danbi_graph. Pointers that they return belong to the runtime, and stay valid until the run has ended.
// Strings and arrays that are passed in must outlive the run, unless a call says that it copies them.
// Wiring needs no error handling: the first fault is remembered, later calls return harmless values,
// and danbi_main reports it and returns 2, before any kernel runs unless the fault had to wait for a header.
#ifndef DANBI_PROGRAM_H
#define DANBI_PROGRAM_H

#include <danbi/kernel.h>

#ifdef __cplusplus
extern "C" {
#endif

#define DANBI_PROGRAM_VERSION 1

// ---- Functions: what one FUNCTION.gen.h declares ----

// Every kernel struct starts with these three fields.
#define DANBI_KERNEL_HEAD                                                                                    \
    danbi_firing *danbi_self;                                                                                \
    void *state;                                                                                             \
    uint64_t first

typedef enum danbi_form {
    DANBI_BLOCK,   // danbi_status fire(const FUNCTION_kernel *k, size_t n)
    DANBI_DYNAMIC, // danbi_status fire(const FUNCTION_kernel *k)
    DANBI_PAPER,   // void fire(q **in_qs, q **out_qs, rob **robs); the struct is DANBI_KERNEL_HEAD alone
} danbi_form;

typedef struct danbi_port_info {
    const char *name;
    size_t item_size;
    size_t field; // This is the offsetof the port's pointer or handle. DANBI_PAPER has none.
    // For DANBI_BLOCK, this is the offsetof its `struct { size_t pop, peek; }` or `struct { size_t push; }`.
    size_t rates;
    // A crash prints an input's items by this: "NAME TYPE OFFSET" for each of their first numbers, such as
    // "re f32 0 im f32 4". It may be NULL.
    const char *layout;
} danbi_port_info;

typedef void (*danbi_entry)(void); // The runtime casts it back to the type that `form` gives.

// A parameter that can change while the graph runs.
typedef struct danbi_live_param {
    const char *name;
    const char *type;   // "i64", "f64", "bool", "string", or an array such as "f32[]"
    size_t field;       // This is its offsetof in the kernel's struct.
    size_t count_field; // For an array, this is the offsetof its count.
} danbi_live_param;

typedef struct danbi_function {
    danbi_form form;
    size_t kernel_size; // sizeof(FUNCTION_kernel)
    const danbi_port_info *inputs;
    size_t input_count;
    const danbi_port_info *outputs;
    size_t output_count;
    danbi_entry fire;
    danbi_entry init;   // or NULL
    danbi_entry finish; // or NULL

    // A DANBI_DYNAMIC function may have danbi_status repeat(const FUNCTION_kernel *k, danbi_slice *slice). It
    // fires while the result is DANBI_OK and danbi_slice_goes_on. It is compiled with the kernel, so that
    // `fire` can be inlined.
    danbi_entry repeat;

    danbi_entry block_form; // or NULL; see <danbi/block_form.h>

    // <danbi/kernel.h> describes the two hooks, and either may be NULL.
    const danbi_live_param *live_params;
    size_t live_param_count;
    danbi_entry check_change;
    danbi_entry change;

    bool has_slow_calls; // A block call takes microseconds to begin, so it gets longer batches and queues.
} danbi_function;

// ---- Building the graph ----

typedef struct danbi_graph danbi_graph;

typedef struct danbi_kernel_spec {
    const char *name; // Inside a subgraph, it is a path such as "band/low".
    const danbi_function *function;
    bool parallel;
    bool unordered; // The graph says `ordered = false`.
    bool blocking;
    bool limited; // The kernel ends after `firings`.
    uint64_t firings;
    size_t stack; // This is in bytes, or 0 for the default.
    bool placed;  // The kernel must run on `rank`.
    size_t rank;

    // These two let a cycle go faster. The first says of a dynamic kernel that from its first pop on, it
    // only copies its input to its output. The second says that no firing changes the floating-point mode.
    bool only_copies;
    bool keeps_float_mode;

    bool clock; // Real time paces the kernel, so the run is tuned for delay.
} danbi_kernel_spec;

// Returns the kernel's zeroed struct, for the caller to fill in its params, rates and buffers. Copies
// `spec`. Kernels are initialised, and listed in statistics, in the order of these calls.
void *danbi_add_kernel(danbi_graph *graph, const danbi_kernel_spec *spec);

typedef struct danbi_queue_spec {
    const char *from, *to; // "KERNEL.PORT"
    size_t capacity;       // This is in items, or 0 to let the runtime choose.
    bool feedback;
    const void *initial;
    size_t initial_count;
} danbi_queue_spec;

// Copies `spec` and the initial items. Queues are listed in statistics in the order of these calls.
void danbi_add_queue(danbi_graph *graph, const danbi_queue_spec *spec);

// Sets the graph's `latency`, which --latency overrides. It is a fault unless it is above 0.
void danbi_set_latency(danbi_graph *graph, double seconds);

// Adds a drawn ticket link between ports "KERNEL.PORT". `servers` ends with NULL and is copied.
void danbi_add_ticket(danbi_graph *graph, const char *issuer, const char *const *servers);

// Each adds one of the graph's own ports, which only <danbi/library.h> can run. Queues name it "(host).NAME".
void danbi_add_input(danbi_graph *graph, const char *name, size_t item_size);
void danbi_add_output(danbi_graph *graph, const char *name, size_t item_size);

// Maps a raw file as a read-only buffer. A relative path is resolved like danbi_param_path, and is
// then also sought beside the program and in the folder above it, where an export keeps its data.
const void *danbi_map_buffer(danbi_graph *graph, const char *path, size_t item_size, size_t *count);

// Appends a read-only buffer to the `robs` of a DANBI_PAPER kernel.
void danbi_add_rob(danbi_graph *graph, const char *kernel, const void *items, size_t item_size, size_t count);

// ---- Descriptions of streams, and padding ----

// A settle function fills in whatever depends on the descriptions of a kernel's inputs: its params and rates
// in `kernel`, which is the struct that danbi_add_kernel gave, and the rest by the calls below. It may also
// read parameters that are no paths, and compute. It may not add to the graph.
//
// The runtime calls it before the kernel's init, once all inputs are described, and never two at a time. It
// may call it earlier too, with unknown inputs, to estimate the rates. It then ignores faults and warnings.
//
// A cycle waits for all queues that enter it. Its next kernel to settle is then the first one, in the order
// of adding, whose inputs are all described; or else the first that knows anything about an input; or else
// the first. Inputs that are not yet described are unknown to the settle function, which is then
// called once more on a copy of the kernel, to find faults.
typedef void danbi_settle_function(danbi_graph *graph, void *kernel);

// These two are for `wire`, and concern the kernel that was added last. Without a settle function, its
// outputs are unknown. Ports are numbered as in danbi_function.
void danbi_settle_with(danbi_graph *graph, danbi_settle_function *settle);
void danbi_await_description(danbi_graph *graph, size_t output); // The port has `described = true`.

// The rest are for settle functions. An input's description is the kernel's own copy, which danbi_signal_of
// gives too, so a value that the user typed may be stored in it. An output's starts as unknown.
danbi_signal *danbi_input_signal(danbi_graph *graph, size_t input);
danbi_signal *danbi_output_signal(danbi_graph *graph, size_t output);

// The kernel reads `before` zero items ahead of the input's first item, and `after` behind its last. An empty
// stream stays empty.
void danbi_pad(danbi_graph *graph, size_t input, size_t before, size_t after);

// Does what `limited` and `firings` do in danbi_kernel_spec.
void danbi_limit_firings(danbi_graph *graph, uint64_t firings);

// The first records a fault, and the second prints a warning. Both put "'KERNEL' " in front.
void danbi_refuse(danbi_graph *graph, const char *format, ...) __attribute__((format(printf, 2, 3)));
void danbi_caution(danbi_graph *graph, const char *format, ...) __attribute__((format(printf, 2, 3)));

// ---- Parameters ----

typedef struct danbi_param_info {
    const char
        *name; // A name with a dot, such as "average.window", is a kernel's own. --param cannot set it.
    const char *type; // "i64", "f64", "bool", "string", or an array such as "f32[]"
    const char *note; // or NULL
} danbi_param_info;

int64_t danbi_param_i64(danbi_graph *graph, const char *name);
double danbi_param_f64(danbi_graph *graph, const char *name); // It also reads an i64.
bool danbi_param_bool(danbi_graph *graph, const char *name);
const char *danbi_param_string(danbi_graph *graph, const char *name);

// Gives a string that names a file. A relative default is resolved against --base; "" and "-" stay as they
// are. Unless it is empty, the kernel that was added last stays with the files, on rank 0.
const char *danbi_param_path(danbi_graph *graph, const char *name);

typedef enum danbi_file_use {
    DANBI_READS = 0,
    DANBI_WRITES = 1,
    DANBI_STREAMS = 2, // Add this to either if the file holds the items of an io kernel.
} danbi_file_use;

// Says how the kernel that was added last uses a path, so that no run overwrites a file that it needs.
void danbi_use_file(danbi_graph *graph, const char *path, int use);

// Gives the array as items of `type`, such as "f32[]", which need not be the type that it was declared with.
const void *danbi_param_array(danbi_graph *graph, const char *name, const char *type, size_t *count);

// Names what the following arithmetic computes, such as "peek of average.in", for their messages.
void danbi_computing(danbi_graph *graph, const char *what);

// These do C's arithmetic, with overflow and division by zero as faults.
int64_t danbi_add(danbi_graph *graph, int64_t a, int64_t b);
int64_t danbi_subtract(danbi_graph *graph, int64_t a, int64_t b);
int64_t danbi_multiply(danbi_graph *graph, int64_t a, int64_t b);
int64_t danbi_divide(danbi_graph *graph, int64_t a, int64_t b);
int64_t danbi_remainder(danbi_graph *graph, int64_t a, int64_t b);
double danbi_divide_f64(danbi_graph *graph, double a, double b);
double danbi_finite(danbi_graph *graph, double value);

// Checks a rate, a capacity or a number of firings. It is a fault if `value` is below `least`.
size_t danbi_count(danbi_graph *graph, int64_t value, int64_t least);

// Records a fault unless `holds`. `fault` follows what is being computed: "must be at most 9".
void danbi_require(danbi_graph *graph, bool holds, const char *fault);

// ---- The program ----

typedef struct danbi_program {
    uint32_t version; // DANBI_PROGRAM_VERSION
    uint32_t size;    // sizeof(danbi_program)
    const char *name;
    const char *note; // or NULL
    const danbi_param_info *params;
    size_t param_count;
    void (*wire)(danbi_graph *graph);
    const struct danbi_tunable *tunables; // See <danbi/tunables.h>.
    size_t tunable_count;
} danbi_program;

// Takes the flags of `danbi run`, runs the graph and returns the exit status. Call it once, on the main
// thread. It installs signal handlers, and ends the process itself if a kernel crashes or hangs.
//
// `defaults` is NULL or a NULL-ended list of "NAME=VALUE", written as for --param: an array is numbers
// between commas, and a complex item is its two parts. Values are kept out of the wiring so that changing
// one never recompiles: `danbi run` passes NULL here, and the same strings, each ended by a zero byte,
// through --defaults-fd.
int danbi_main(const danbi_program *program, const char *const *defaults, int argc, char **argv);

#ifdef __cplusplus
}
#endif

#endif
