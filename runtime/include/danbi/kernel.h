// This header lists what a kernel may call. Kernels get this header through their generated FUNCTION.gen.h.
//
// `k` is the pointer that the runtime passed to the running init, fire or finish function. It, its
// port handles and every window are valid only inside that call, and only that call may use them: a
// thread that a kernel starts may call nothing here. Strings that are passed in are copied.
//
// A firing may move to another thread
// whenever it waits, so keep no pointer to a thread-local variable across a reserve.
#ifndef DANBI_KERNEL_H
#define DANBI_KERNEL_H

#include <danbi/description.h>
#include <danbi/port.h>

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum danbi_status {
    DANBI_OK,     // The kernel wants to fire again.
    DANBI_DONE,   // The kernel has ended.
    DANBI_FAILED, // The run fails. danbi_fail returns this.
} danbi_status;

typedef enum danbi_state {
    DANBI_RUNNING,
    DANBI_STOPPING,  // The sources were ended early, and the graph drains.
    DANBI_CANCELLED, // Every wait returns at once.
} danbi_state;

// The first field of every kernel struct points to the runtime's side of the firing.
typedef struct danbi_firing danbi_firing;

// ---- Any kernel ----

// `return danbi_fail(k, "format", ...)` fails the run with this message.
#define danbi_fail(k, ...) danbi_firing_fail((k)->danbi_self, __VA_ARGS__)

// This fails the run too, but ends it as Ctrl-C does: the sources end, the graph drains, and its outputs
// replace the old files. It is for a kernel that has lost its device or its peer, so that a recording is
// kept.
#define danbi_fail_draining(k, ...) danbi_firing_fail_draining((k)->danbi_self, __VA_ARGS__)

// Prints a warning that names the kernel. The run goes on.
#define danbi_warn(k, ...) danbi_firing_warn((k)->danbi_self, __VA_ARGS__)

// Gives memory that this firing alone uses and later firings get again, aligned to 64 bytes and zeroed the
// first time. Asking for more keeps the contents and zeroes the rest, but may move it. `release`, if
// not NULL, is called on it after `finish`. The result is never NULL: without the memory, the run ends.
#define danbi_scratch(k, bytes, release) danbi_firing_scratch((k)->danbi_self, bytes, release)

// Lets `finish` tell a whole stream from a cut one.
#define danbi_run_state(k) danbi_firing_run_state((k)->danbi_self)

// Opens a file for writing, or standard output for "-", and gives a descriptor that the kernel closes. A
// regular file that exists stays whole until the run finishes or is stopped, and is replaced only then. Gives
// -1 once it has failed the run, as it does for a file that the run also reads: then return DANBI_FAILED.
#define danbi_open_output(k, path) danbi_firing_open_output((k)->danbi_self, path)

// Takes back danbi_open_output: an old file stays as it is, and a new one is removed.
#define danbi_discard_output(k, path) danbi_firing_discard_output((k)->danbi_self, path)

// Keeps the run from writing a file that the kernel reads and that no parameter names. For one of the run's
// outputs it gives DANBI_FAILED, or DANBI_DONE while that is still empty, so that a listing can pass it over.
#define danbi_claim_input(k, path) danbi_firing_claim_input((k)->danbi_self, path)

// Gives the `const danbi_signal *` that describes an input or output, which is named by its field:
// danbi_signal_of(k, in). It is never NULL, and changes after `init` only by danbi_describe.
#define danbi_signal_of(k, port) danbi_firing_signal((k)->danbi_self, DANBI_FIELD(k, port))

// Describes an output that has `described = true`, and copies `signal`. Call it once, before the first push:
// in `init` if that needs no waiting, and else in a firing. Only then are the kernels downstream settled and
// initialised. A kernel that pushes or ends first leaves the output as its port's other keys describe it.
// Gives DANBI_FAILED once it has failed the run: then return that.
#define danbi_describe(k, port, ...) danbi_firing_describe((k)->danbi_self, DANBI_FIELD(k, port), __VA_ARGS__)

// ---- Kernels with `clock = true`, which real time paces. Any firing or hook may make these calls ----

// Gives the run's latency in seconds. The queues take three quarters of it, and leave the rest to the clock.
#define danbi_latency(k) danbi_firing_latency((k)->danbi_self)

// Says how many items a second pass each of the kernel's ports, so that the queues around it are sized from
// the start. Call it in `init`, and again if the pace changes. Without it, the runtime measures the pace.
#define danbi_set_pace(k, items_per_second) danbi_firing_set_pace((k)->danbi_self, items_per_second)

// A source with a clock gets a long queue, since it would lose items while it waits for room. One that loses
// nothing, such as a reader of TCP, calls this in `init`, and its queue is kept as short as the others.
#define danbi_can_wait(k) danbi_firing_can_wait((k)->danbi_self)

// These add to the items that the kernel has lost, and to those that it has filled with silence. The run
// reports both.
#define danbi_count_dropped(k, items) danbi_firing_count_dropped((k)->danbi_self, items)
#define danbi_count_filled(k, items) danbi_firing_count_filled((k)->danbi_self, items)

// ---- Kernels with live parameters ----
// A change takes effect between two firings, so no firing sees `k->params` change. Strings and arrays in
// there stay valid until the kernel's next change has been applied. Both hooks are optional, follow a
// successful `init`, and may call danbi_signal_of, danbi_warn and danbi_fail. They may use no port.
//
//     danbi_status FUNCTION_check_change(const FUNCTION_kernel *k);
//
// This gets a copy of the kernel with the proposed values, on another thread, while firings go on. It changes
// nothing, and reads of `k->state` only what `init` alone writes. `return danbi_fail(k, ...)` refuses the
// whole change, for every kernel, and the run goes on.
//
//     danbi_status FUNCTION_change(const FUNCTION_kernel *k, const FUNCTION_kernel *old);
//
// This is called at the change's position, while no firing of the kernel is at work, so even in a parallel
// kernel it may write what `k->state` points to. `old` has the values from before. In a block kernel,
// `k->first` is the first firing that meets the new values. Failing here fails the run.

// Tells a dynamic kernel's firing that a change waits for it to return. One that has waited for items can
// then commit none of them and return DANBI_OK, so that they meet the new values.
#define danbi_change_is_due(k) danbi_firing_change_is_due((k)->danbi_self)

// ---- Block kernels ----

// Only `init` may call this. The kernel then ends after `count` firings, or sooner if the graph says so.
// A source that reads a file and never ends gives DANBI_ENDLESS.
#define danbi_set_firings(k, count) danbi_firing_set_limit((k)->danbi_self, count)

// `return danbi_done_after(k, m)` commits the first m <= n firings and ends a sequential kernel.
#define danbi_done_after(k, m) danbi_firing_done_after((k)->danbi_self, m)

// ---- Dynamic kernels ----
// A reserve returns a contiguous window of the port's item type, valid until its commit. A count of 0
// succeeds. A firing has at most one open reservation on a port. Reserves leave errno as it was.

// Waits for `n` items. Gives NULL if the stream ends first; the shorter tail stays readable.
#define danbi_reserve_pop(in, n) DANBI_WINDOW(in, danbi_port_reserve, DANBI_INPUT, n)

// Shows `peek` items, of which the commit removes `pop` <= `peek`.
#define danbi_reserve_peek_pop(in, peek, pop)                                                                \
    DANBI_WINDOW(in, danbi_port_reserve_peeking, DANBI_INPUT, peek, pop)

// Waits for `max` items, and gives fewer only at the end of the stream. Gives NULL when none is left.
#define danbi_reserve_pop_up_to(in, max, got)                                                                \
    DANBI_WINDOW(in, danbi_port_reserve_some, DANBI_INPUT, max, true, got)

// Waits for one item, and gives whatever else is there, up to `max`.
#define danbi_reserve_pop_available(in, max, got)                                                            \
    DANBI_WINDOW(in, danbi_port_reserve_some, DANBI_INPUT, max, false, got)

// Waits for room for `n` items. Gives NULL once nothing reads any output of this kernel or the run is
// cancelled, and in a source once the run is stopping.
#define danbi_reserve_push(out, n) DANBI_WINDOW(out, danbi_port_reserve_room, DANBI_OUTPUT, n)

// Waits for room for one item, and gives whatever else there is, up to `max`. It never makes a queue grow.
#define danbi_reserve_push_available(out, max, got)                                                          \
    DANBI_WINDOW(out, danbi_port_reserve_some, DANBI_OUTPUT, max, false, got)

// These end the reservation, after which its window must not be used. They never wait.
#define danbi_commit_pop(in) danbi_port_commit(DANBI_INPUT(in))
#define danbi_commit_push(out) danbi_port_commit(DANBI_OUTPUT(out))

// A ticket is a parallel firing's place in line: firings reserve on linked ports in the order of their
// tickets.

// These commit only the first `n` items. The kernel must be sequential, or must have kept the ticket.
#define danbi_commit_pop_some(in, n) danbi_port_commit_some(DANBI_INPUT(in), n)
#define danbi_commit_push_some(out, n) danbi_port_commit_some(DANBI_OUTPUT(out), n)

// Call this before a reserve. The firing then keeps its turn on the port, and may reserve there again, until
// it consumes the ticket or returns.
#define danbi_keep_ticket(port) danbi_port_keep_ticket(DANBI_PORT(port))

// Gives up the turn, used or not. That happens by itself when the firing returns.
#define danbi_consume_ticket(port) danbi_port_consume_ticket(DANBI_PORT(port))

// A source may call this at any time, to say that it will push `count` items on this port in all. The run
// then shows a percentage. A block source's number of firings does the same. With DANBI_ENDLESS, items that
// are left of the stream draw no warning.
#define DANBI_ENDLESS UINT64_MAX
#define danbi_expect_items(out, count) danbi_port_expect_items(DANBI_OUTPUT(out), count)

// Waits until a listed input has an item, and gives the position of the first such one, or -1 when all have
// ended. Only a sequential kernel may call this.
#define danbi_wait_any(...) danbi_port_wait_any(__VA_ARGS__, (void *)0)

// Parks until poll would report `events` on `fd`. Gives false when the run is stopping or cancelled, or
// nothing reads this kernel any more.
#define danbi_wait_fd(k, fd, events) danbi_firing_wait_fd((k)->danbi_self, fd, events, false)

// Does the same, but keeps waiting while the run is stopping, so that a sink can write what is left.
#define danbi_wait_fd_draining(k, fd, events) danbi_firing_wait_fd((k)->danbi_self, fd, events, true)

// ---- What the macros above call ----

#define DANBI_FIELD(k, port) ((size_t)((const char *)&(k)->port - (const char *)(k)))

danbi_status danbi_firing_fail(danbi_firing *firing, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
danbi_status danbi_firing_fail_draining(danbi_firing *firing, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void danbi_firing_warn(danbi_firing *firing, const char *format, ...) __attribute__((format(printf, 2, 3)));
void *danbi_firing_scratch(danbi_firing *firing, size_t bytes, void (*release)(void *));
danbi_state danbi_firing_run_state(const danbi_firing *firing);
int danbi_firing_open_output(danbi_firing *firing, const char *path);
void danbi_firing_discard_output(danbi_firing *firing, const char *path);
danbi_status danbi_firing_claim_input(danbi_firing *firing, const char *path);
const danbi_signal *danbi_firing_signal(danbi_firing *firing, size_t field);
danbi_status danbi_firing_describe(danbi_firing *firing, size_t field, const danbi_signal *signal);
double danbi_firing_latency(danbi_firing *firing);
void danbi_firing_set_pace(danbi_firing *firing, double items_per_second);
void danbi_firing_can_wait(danbi_firing *firing);
void danbi_firing_count_dropped(danbi_firing *firing, uint64_t items);
void danbi_firing_count_filled(danbi_firing *firing, uint64_t items);
bool danbi_firing_change_is_due(danbi_firing *firing);
void danbi_firing_set_limit(danbi_firing *firing, uint64_t count);
danbi_status danbi_firing_done_after(danbi_firing *firing, size_t firings);
bool danbi_firing_wait_fd(danbi_firing *firing, int fd, int events, bool draining);

// The C library lets compilers keep errno's address across a call, which goes wrong once a firing has
// changed threads. This errno is looked up each time.
int *danbi_errno_location(void);
#undef errno
#define errno (*danbi_errno_location())

#ifdef __cplusplus
}
#endif

#endif
