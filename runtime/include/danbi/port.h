// Typed port handles, and the inline half of reserve and commit. Kernels use the calls of
// <danbi/kernel.h> and touch nothing here.
#ifndef DANBI_PORT_H
#define DANBI_PORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// What the present firing has done on a port.
typedef struct danbi_port_use {
    bool once;  // the ticket allows a single reserve
    bool spent; // and it has been made
    bool tried; // a reserve was called, which on an issuer takes the ticket
    bool moved; // items were committed
} danbi_port_use;

// One firing's view of a port. While a firing has the port to itself, the runtime lends it a span of the
// queue, and reserves inside that span are served here, with no call and no locked instruction.
typedef struct danbi_port {
    char *next;          // the item at `position`
    uint64_t position;   // of the first item that is not yet committed
    uint64_t limit;      // where the span ends; another thread may zero it to get the runtime called
    uint64_t *published; // where the other side of the queue reads `position`
    size_t open;         // items in the open reservation, if it was made here
    const bool *issued;  // whether the firing has the ticket that this port serves
    danbi_port_use use;
} danbi_port;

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
#define DANBI_WINDOW(port, call) ((__typeof__((port)->danbi_item))(call))

void *danbi_runtime_reserve(danbi_port *port, size_t shown, size_t taken);
void *danbi_runtime_reserve_some(danbi_port *port, size_t most, bool wait_for_all, size_t *got);
void danbi_runtime_commit(danbi_port *port);
void danbi_port_commit_some(danbi_port *port, size_t n);
void danbi_port_keep_ticket(danbi_port *port);
void danbi_port_consume_ticket(danbi_port *port);
void danbi_port_expect_items(danbi_port *port, uint64_t count);
int danbi_port_wait_any(void *first, ...);

// False leaves the request to the runtime: an empty one, one past the span, and every misuse.
static inline bool danbi_port_take(danbi_port *port, size_t shown, size_t taken)
{
    const int64_t lent = (int64_t)(__atomic_load_n(&port->limit, __ATOMIC_RELAXED) - port->position);
    if (__builtin_expect(lent <= 0 || shown > (uint64_t)lent || taken - 1 >= shown, 0))
        return false;
    if (__builtin_expect((port->open | port->use.spent | !*port->issued) != 0, 0))
        return false;
    port->open = taken;
    port->use.spent = port->use.once;
    port->use.tried = true;
    if (!port->next) // a span is never at NULL, which spares the kernel its own test
        __builtin_unreachable();
    return true;
}

static inline void *danbi_port_reserve_peeking(danbi_port *port, size_t shown, size_t taken)
{
    return danbi_port_take(port, shown, taken) ? port->next : danbi_runtime_reserve(port, shown, taken);
}

static inline void *danbi_port_reserve(danbi_port *port, size_t n)
{
    return danbi_port_reserve_peeking(port, n, n);
}

static inline void *danbi_port_reserve_some(danbi_port *port, size_t most, bool wait_for_all, size_t *got)
{
    if (!danbi_port_take(port, most, most))
        return danbi_runtime_reserve_some(port, most, wait_for_all, got);
    *got = most;
    return port->next;
}

static inline void danbi_port_commit(danbi_port *port, size_t item_size)
{
    const size_t n = port->open;
    if (__builtin_expect(n == 0, 0)) {
        danbi_runtime_commit(port);
        return;
    }
    port->open = 0;
    port->use.moved = true;
    port->next += n * item_size;
    port->position += n;
    // Release: whoever sees the position may use the items, or the room, before it.
    __atomic_store_n(port->published, port->position, __ATOMIC_RELEASE);
}

#ifdef __cplusplus
}
#endif

#endif
