// Typed port handles, and the inline half of reserve and commit. Kernels use the calls of
// <danbi/kernel.h> and touch nothing here.
#ifndef DANBI_PORT_H
#define DANBI_PORT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// One firing's view of a port. While the firing has the port to itself, the runtime lends it a span
// of the queue, and reserves inside that span are served here without a call.
typedef struct danbi_port {
    char *next;      // the first item that is not yet committed
    size_t lent;     // items from `next` on that may be reserved without asking
    size_t open;     // 0, or 1 + the items that the open reservation will commit
    size_t item_size;
} danbi_port;

// Declares the handle types danbi_NAME_input and danbi_NAME_output for items of C type `item`.
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a type
#define DANBI_DECLARE_PORTS(name, item)                                                                      \
    typedef struct {                                                                                         \
        danbi_port danbi_input;                                                                              \
        const item *danbi_item;                                                                              \
    } *danbi_##name##_input;                                                                                 \
    typedef struct {                                                                                         \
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

void *danbi_port_pop(danbi_port *port, size_t n);
void *danbi_port_peek_pop(danbi_port *port, size_t peek, size_t pop);
void *danbi_port_pop_up_to(danbi_port *port, size_t max, size_t *got);
void *danbi_port_pop_available(danbi_port *port, size_t max, size_t *got);
void *danbi_port_push(danbi_port *port, size_t n);
void danbi_port_commit(danbi_port *port);
void danbi_port_commit_some(danbi_port *port, size_t n);
void danbi_port_keep_ticket(danbi_port *port);
void danbi_port_consume_ticket(danbi_port *port);
int danbi_port_wait_any(void *first, ...);

#ifdef __cplusplus
}
#endif

#endif
