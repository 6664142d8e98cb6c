// This header has the typed port handles, and the inline half of reserve and commit. Kernels use the calls of
// <danbi/kernel.h> and touch nothing here.
#ifndef DANBI_PORT_H
#define DANBI_PORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// A port's `use` says what the present firing has done there. It is one word, so that a short firing stores
// little. Below DANBI_PORT_OPEN it holds these flags. From there up, it is the end position of an open inline
// reservation.
enum {
    DANBI_PORT_MOVED = 1, // Items were committed.
    DANBI_PORT_TRIED = 2, // The runtime was asked for a reserve.
    DANBI_PORT_SPENT = 4, // The firing's ticket, its place among parallel firings, allows no further reserve.
    DANBI_PORT_OPEN = 8,  // The runtime lends no span before this position.
};

// This is one firing's view of a port. While a firing has the port to itself, the runtime lends it a span of
// the queue, and reserves inside that span are served here, with no call and no locked instruction.
typedef struct danbi_port {
    uint64_t use;
    uint64_t use_after_commit;
    uint64_t position;          // The first item that is not yet committed is here.
    uint64_t limit;             // The span ends here. Another thread may zero it to get the runtime called.
    uintptr_t base;             // The item at position 0 would be at this address.
    uint64_t *published;        // The other side of the queue reads `position` here.
    const uint64_t *issuer_use; // This is the `use` of the port whose ticket this one serves.
    uint64_t moved_before;      // It equals `use` if the open reservation follows a commit of this firing.
} danbi_port;

// A slice is a series of firings that follow each other without a call of the runtime.
typedef struct danbi_slice {
    uint64_t fired; // This count is also the number of the present firing.
    uint64_t last;  // Any thread may zero this to get the runtime called after the present firing.
} danbi_slice;

// Declares the handle types danbi_NAME_input and danbi_NAME_output for items of C type `item`.
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a type
#define DANBI_DECLARE_PORTS(name, item)                                                                      \
    typedef struct danbi_##name##_input_port {                                                               \
        danbi_port danbi_input;                                                                              \
        const item *danbi_item;                                                                              \
    } *danbi_##name##_input;                                                                                 \
    typedef struct danbi_##name##_output_port {                                                              \
        danbi_port danbi_output;                                                                             \
        item *danbi_item;                                                                                    \
    } *danbi_##name##_output
// NOLINTEND(bugprone-macro-parentheses)

DANBI_DECLARE_PORTS(i8, int8_t);
DANBI_DECLARE_PORTS(u8, uint8_t);
DANBI_DECLARE_PORTS(i16, int16_t);
DANBI_DECLARE_PORTS(u16, uint16_t);
DANBI_DECLARE_PORTS(i32, int32_t);
DANBI_DECLARE_PORTS(u32, uint32_t);
DANBI_DECLARE_PORTS(i64, int64_t);
DANBI_DECLARE_PORTS(u64, uint64_t);
DANBI_DECLARE_PORTS(f32, float);
DANBI_DECLARE_PORTS(f64, double);
DANBI_DECLARE_PORTS(cf32, float _Complex);
DANBI_DECLARE_PORTS(cf64, double _Complex);

#define DANBI_INPUT(in) (&(in)->danbi_input)
#define DANBI_OUTPUT(out) (&(out)->danbi_output)
#define DANBI_PORT(port) ((void)sizeof(*(port)->danbi_item), (danbi_port *)(port))
#define DANBI_WINDOW(port, reserve, side, ...)                                                               \
    ((__typeof__((port)->danbi_item))reserve(side(port), sizeof(*(port)->danbi_item), __VA_ARGS__))

void *danbi_runtime_reserve(danbi_port *port, size_t shown, size_t taken);
void *danbi_runtime_reserve_some(danbi_port *port, size_t most, bool wait_for_all, size_t *got);
void danbi_runtime_commit(danbi_port *port);
void danbi_port_commit_some(danbi_port *port, size_t n);
void danbi_port_keep_ticket(danbi_port *port);
void danbi_port_consume_ticket(danbi_port *port);
void danbi_port_expect_items(danbi_port *port, uint64_t count);
int danbi_port_wait_any(void *first, ...);

// Reserves inside the span. Gives false, and so leaves the request to the runtime, if it is empty, past the
// span, or a misuse.
static inline bool danbi_port_take(danbi_port *port, size_t shown, size_t taken)
{
    const uint64_t limit = __atomic_load_n(&port->limit, __ATOMIC_RELAXED);
    if (__builtin_expect(taken - 1 >= shown || shown > INT64_MAX || port->position + shown > limit, 0))
        return false;
    if (__builtin_expect((*port->issuer_use & ~(uint64_t)DANBI_PORT_SPENT) == 0, 0))
        return false;
    if (__builtin_expect(port->use != 0, 0)) {
        if (port->use >= DANBI_PORT_SPENT)
            return false;
        port->moved_before = port->use & DANBI_PORT_MOVED ? port->position + taken : 0;
    }
    port->use = port->position + taken;
    return true;
}

static inline void *danbi_port_window(const danbi_port *port, size_t item_size)
{
    void *window = (void *)(port->base + port->position * item_size); // NOLINT(performance-no-int-to-ptr)
    if (!window) // A span is never at NULL, which spares the kernel its own test.
        __builtin_unreachable();
    return window;
}

static inline void *danbi_port_reserve_peeking(danbi_port *port, size_t item_size, size_t shown, size_t taken)
{
    return danbi_port_take(port, shown, taken) ? danbi_port_window(port, item_size)
                                               : danbi_runtime_reserve(port, shown, taken);
}

static inline void *danbi_port_reserve(danbi_port *port, size_t item_size, size_t n)
{
    return danbi_port_reserve_peeking(port, item_size, n, n);
}

// Prefetches the room ahead, since a store to a line that another core has read holds up all later stores.
static inline void *danbi_port_reserve_room(danbi_port *port, size_t item_size, size_t n)
{
    enum { bytes_ahead = 2048 };
    if (!danbi_port_take(port, n, n))
        return danbi_runtime_reserve(port, n, n);
    char *const window = (char *)danbi_port_window(port, item_size);
    __builtin_prefetch(window + bytes_ahead, 1);
    return window;
}

static inline void *danbi_port_reserve_some(danbi_port *port, size_t item_size, size_t most,
                                            bool wait_for_all, size_t *got)
{
    if (!danbi_port_take(port, most, most))
        return danbi_runtime_reserve_some(port, most, wait_for_all, got);
    *got = most;
    return danbi_port_window(port, item_size);
}

static inline void danbi_port_commit(danbi_port *port)
{
    const uint64_t end = port->use;
    if (__builtin_expect(end < DANBI_PORT_OPEN, 0)) {
        danbi_runtime_commit(port);
        return;
    }
    port->use = port->use_after_commit;
    port->position = end;
    // This wakes nobody: the runtime does when it takes the span back, at the latest when the task parks or
    // ends. The store releases, since whoever sees the position may use the items, or the room, before it.
    __atomic_store_n(port->published, end, __ATOMIC_RELEASE);
}

// Starts the next firing after one has returned DANBI_OK. Gives false if the runtime has to see that one.
static inline bool danbi_slice_goes_on(danbi_slice *slice, danbi_port *const *ports, size_t port_count)
{
    uint64_t uses = 0;
    for (size_t i = 0; i < port_count; ++i)
        uses |= ports[i]->use;
    if (__builtin_expect(
            uses >= DANBI_PORT_OPEN || slice->fired >= __atomic_load_n(&slice->last, __ATOMIC_RELAXED), 0))
        return false;
    for (size_t i = 0; i < port_count; ++i)
        ports[i]->use = 0;
    ++slice->fired;
    return true;
}

#ifdef __cplusplus
}
#endif

#endif
