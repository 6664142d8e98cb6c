// The C functions behind <danbi/paper.h>. An accessor is the port handle under another name.
#include "execution/dynamic_kernel.h"

#include <danbi/paper.h>

using namespace danbi::runtime;

namespace {

Access &access_of(q_accessor *accessor)
{
    return Access::of(reinterpret_cast<danbi_port *>(accessor));
}

} // namespace

extern "C" {

q_accessor *danbi_paper_reserve(q *queue, bool push, size_t shown, size_t taken)
{
    Access &access = Access::of(queue);
    if (push != (access.output != nullptr))
        access.firing->misuse("it called ",
                              push ? "reserve_push on the input" : "reserve_peek_pop on the output",
                              " port '", access.order->port->name, "'; push to out_qs and pop from in_qs");
    access.window =
        static_cast<char *>(danbi_port_reserve_peeking(queue, access.order->port->item_size, shown, taken));
    access.window_items = shown;
    if (!access.window)
        access.firing->leave_with(DANBI_DONE);
    return reinterpret_cast<q_accessor *>(queue);
}

void danbi_paper_commit(q_accessor *accessor)
{
    Access &access = access_of(accessor);
    access.window_items = 0;
    danbi_port_commit(&access);
}

void *danbi_paper_item(q_accessor *accessor, size_t i)
{
    const Access &access = access_of(accessor);
    const Port &port = *access.order->port;
    if (i >= access.window_items)
        access.firing->misuse("it asked port '", port.name, "' for element ", i, " with ",
                              access.window_items,
                              " reserved; stay inside the reservation, and commit after the last use");
    return access.window + i * port.item_size;
}

void *danbi_paper_rob_item(rob *buffer, size_t i)
{
    if (i >= buffer->count)
        buffer->user->misuse("it asked for element ", i, " of a read-only buffer of ", buffer->count,
                             "; stay inside the buffer");
    return const_cast<char *>(static_cast<const char *>(buffer->items)) + i * buffer->item_size;
}

} // extern "C"
