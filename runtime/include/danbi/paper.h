// This is the calling style of the DANBI paper (Min and Eom, 2015, Table 1), for kernels with `style =
// "paper"`. The build includes this header for them. Only the running firing may make these calls. An
// accessor and its items are valid until their commit, and a buffer's items until the run ends.
//
// The graph's ticket links decide the order; a ticket_desc only tells consume_ticket which port is
// meant. At the end of the stream a reserve does not return: it leaves the kernel's function.
// A firing that returns without any reserve ends the kernel, which is how a source ends.
#ifndef DANBI_PAPER_H
#define DANBI_PAPER_H

#include <danbi/kernel.h>

#ifdef __cplusplus
extern "C" {
#endif

// The graph says which kernels are parallel, so these only document it.
#define __parallel   // NOLINT(bugprone-reserved-identifier): the paper's spelling
#define __sequential // NOLINT(bugprone-reserved-identifier)

typedef struct danbi_port q;
typedef struct danbi_rob rob;
typedef struct danbi_accessor q_accessor;

typedef struct ticket_desc {
    q *issuer;
    q *server;
} ticket_desc;

q_accessor *danbi_paper_reserve(q *queue, bool push, size_t shown, size_t taken);
void danbi_paper_commit(q_accessor *accessor);
void *danbi_paper_item(q_accessor *accessor, size_t i);
void *danbi_paper_rob_item(rob *buffer, size_t i);

static inline q_accessor *reserve_push(q *queue, size_t push_num, const ticket_desc *ticket)
{
    (void)ticket;
    return danbi_paper_reserve(queue, true, push_num, push_num);
}

static inline q_accessor *reserve_peek_pop(q *queue, size_t peek_num, size_t pop_num,
                                           const ticket_desc *ticket)
{
    (void)ticket;
    return danbi_paper_reserve(queue, false, peek_num, pop_num);
}

static inline void commit_push(q_accessor *accessor)
{
    danbi_paper_commit(accessor);
}

static inline void commit_peek_pop(q_accessor *accessor)
{
    danbi_paper_commit(accessor);
}

// An index outside the reservation, or the buffer, fails the run.
static inline void *get_q_element(q_accessor *accessor, size_t i)
{
    return danbi_paper_item(accessor, i);
}

static inline void *get_rob_element(rob *buffer, size_t i)
{
    return danbi_paper_rob_item(buffer, i);
}

static inline void consume_ticket(const ticket_desc *ticket)
{
    if (ticket && ticket->server)
        danbi_port_consume_ticket(ticket->server);
}

#ifdef __cplusplus
}
#endif

#endif
