// net.tcp_read: reads straight into its queue, and ends when the peer closes the connection.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for accept4
#include "net_tcp_read.gen.h"

typedef net_tcp_read_kernel kernel;
typedef net_tcp_read_out_item item;

#include "connection.h"

// Linux sizes a larger buffer better by itself, and by default grants no more.
enum { smallest_buffer = 64 << 10, largest_buffer = 200 << 10 };

typedef struct reader {
    connection link;
    bool has_pushed;
    size_t partial_size; // TCP may cut an item anywhere, and its start waits here.
    unsigned char partial[sizeof(item)];
} reader;

static danbi_status open_reader(const kernel *k, reader *self)
{
    // A buffer of the usual size would hold many seconds of a slow signal, and so delay it.
    const double bytes =
        backlog_seconds(k) * k->params.sample_rate * fmax((double)k->params.channels, 1) * sizeof(item);
    if (bytes > 0 && bytes < largest_buffer)
        self->link.receive_buffer = (int)fmax(bytes, smallest_buffer);
    danbi_can_wait(k);
    return open_connection(k, &self->link, "reader");
}

static void close_reader(const kernel *k, reader *self)
{
    (void)k;
    close_connection(&self->link);
}

DEFINE_DEVICE_HOOKS(net_tcp_read, reader, k->params.port != 0, open_reader, close_reader)

// Whatever owns a port accepts a connection, so a peer that never sends may be the wrong program.
static bool await_bytes(const kernel *k, reader *self)
{
    connection *link = &self->link;
    if (self->has_pushed || link->has_mentioned)
        return danbi_wait_fd(k, link->socket, POLLIN);
    link->has_mentioned = seconds_idle(&link->waiter) >= seconds_until_mention;
    if (link->has_mentioned)
        danbi_warn(k, "the peer at %s has sent nothing yet; is the port in use by another program?",
                   link->place.name);
    return wait_for_one(k, &link->waiter, link->socket, POLLIN, seconds_until_mention);
}

danbi_status net_tcp_read_fire(const kernel *k)
{
    reader *self = k->state;
    const danbi_status status = self ? await_peer(k, &self->link) : DANBI_DONE;
    if (status != DANBI_OK)
        return status;
    size_t room;
    unsigned char *window =
        (unsigned char *)danbi_reserve_push_available(k->out, items_per_call(sizeof(item)), &room);
    if (!window)
        return DANBI_DONE;

    const ssize_t got =
        recv(self->link.socket, window + self->partial_size, room * sizeof(item) - self->partial_size, 0);
    const int cause = got < 0 ? errno : 0;
    if (got > 0) {
        const size_t bytes = self->partial_size + (size_t)got;
        memcpy(window, self->partial, self->partial_size);
        self->partial_size = bytes % sizeof(item);
        memcpy(self->partial, window + bytes - self->partial_size, self->partial_size);
        danbi_commit_push_some(k->out, bytes / sizeof(item));
        self->has_pushed = self->has_pushed || bytes >= sizeof(item);
        return DANBI_OK;
    }
    danbi_commit_push_some(k->out, 0);
    if (cause == EAGAIN || cause == EINTR)
        return await_bytes(k, self) ? DANBI_OK : DANBI_DONE;

    if (self->partial_size > 0) {
        danbi_count_dropped(k, 1);
        danbi_warn(k, "the peer at %s has left inside an item (%zu of %zu bytes), which is dropped",
                   self->link.place.name, self->partial_size, sizeof(item));
    }
    if (cause == 0)
        return DANBI_DONE;
    char failure[message_size];
    snprintf(failure, sizeof failure, "the peer at %s has left without ending its stream: %s",
             self->link.place.name, strerror(cause));
    return fail_source(k, self->has_pushed, failure);
}
