// The C functions behind <danbi/paper.h>. An accessor is the port handle under another name.
#include "execution/dynamic_kernel.h"

#include <danbi/paper.h>

using namespace danbi::runtime;

namespace {

PortHandle &handle_of(q_accessor *accessor)
{
    return PortHandle::of(reinterpret_cast<danbi_port *>(accessor));
}

} // namespace

extern "C" {

q_accessor *danbi_paper_reserve(q *queue, bool push, size_t shown, size_t taken)
{
    PortHandle &handle = PortHandle::of(queue);
    if (push != (handle.output != nullptr))
        handle.firing->misuse("it called ",
                              push ? "reserve_push on the input" : "reserve_peek_pop on the output",
                              " port '", handle.port().name, "'; push to out_qs and pop from in_qs");
    handle.window =
        static_cast<char *>(danbi_port_reserve_peeking(queue, handle.port().item_size, shown, taken));
    handle.window_items = shown;
    if (!handle.window)
        handle.firing->leave_with(DANBI_DONE);
    return reinterpret_cast<q_accessor *>(queue);
}

void danbi_paper_commit(q_accessor *accessor)
{
    PortHandle &handle = handle_of(accessor);
    handle.window_items = 0;
    danbi_port_commit(&handle);
}

void *danbi_paper_item(q_accessor *accessor, size_t i)
{
    const PortHandle &handle = handle_of(accessor);
    const Port &port = handle.port();
    if (i >= handle.window_items)
        handle.firing->misuse("it asked port '", port.name, "' for element ", i, " with ",
                              handle.window_items,
                              " reserved; stay inside the reservation, and commit after the last use");
    return handle.window + i * port.item_size;
}

void *danbi_paper_rob_item(rob *buffer, size_t i)
{
    if (i >= buffer->count)
        buffer->user->misuse("it asked for element ", i, " of a read-only buffer of ", buffer->count,
                             "; stay inside the buffer");
    return const_cast<char *>(static_cast<const char *>(buffer->items)) + i * buffer->item_size;
}

} // extern "C"
