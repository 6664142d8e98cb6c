// net.tcp_write: waits for its peer, and ends only when that has received every item.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for accept4
#include "net_tcp_write.gen.h"

typedef net_tcp_write_kernel kernel;
typedef net_tcp_write_in_item item;

#include "connection.h"

#include <limits.h>
#include <linux/sockios.h>
#include <sys/ioctl.h>

// Little waits unsent in the system while the run goes on, since it would delay a live change.
enum { most_unsent = 64 << 10 };

typedef struct writer {
    connection link;
    int unsent_limit;
    int unacknowledged; // These bytes were on their way at the last look.
} writer;

static danbi_status open_writer(const kernel *k, writer *self)
{
    return open_connection(k, &self->link, "writer");
}

// Closing a socket that holds unread bytes would reset it, and lose what is unsent. Gives 0 or an errno.
static int discard_replies(int fd)
{
    char replies[4096];
    for (int turn = 0; turn < 4096; ++turn) {
        const ssize_t got = recv(fd, replies, sizeof replies, 0);
        if (got <= 0)
            return got == 0 || errno == EAGAIN || errno == EINTR ? 0 : errno;
    }
    return 0;
}

static void close_writer(const kernel *k, writer *self)
{
    // A reset tells the peer that the stream is not whole.
    if (self->link.socket > 0 && danbi_run_state(k) == DANBI_CANCELLED)
        setsockopt(self->link.socket, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1},
                   sizeof(struct linger));
    else if (self->link.socket > 0)
        discard_replies(self->link.socket);
    close_connection(&self->link);
}

DEFINE_DEVICE_HOOKS(net_tcp_write, writer, k->params.port != 0, open_writer, close_writer)

static danbi_status fail_for_lost_peer(const kernel *k, const writer *self, int cause)
{
    return danbi_fail_draining(k, "the peer at %s has left before the end of the stream: %s",
                               self->link.place.name, strerror(cause));
}

static void look_for_progress(writer *self)
{
    int bytes = 0;
    ioctl(self->link.socket, SIOCOUTQ, &bytes);
    if (bytes != self->unacknowledged)
        note_progress(&self->link.waiter);
    self->unacknowledged = bytes;
}

// After a stop the system takes all that it can, and delivers it even when the program has ended.
static void limit_unsent(const kernel *k, writer *self)
{
    const int limit = danbi_run_state(k) == DANBI_RUNNING ? most_unsent : INT_MAX;
    if (limit != self->unsent_limit)
        set_option(self->link.socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT, limit);
    self->unsent_limit = limit;
}

static danbi_status await_receipt(const kernel *k, writer *self)
{
    if (danbi_run_state(k) == DANBI_CANCELLED)
        return DANBI_DONE;
    shutdown(self->link.socket, SHUT_WR);
    for (;;) {
        const int cause = discard_replies(self->link.socket);
        look_for_progress(self);
        if (self->unacknowledged <= 1) // The end of the stream counts as one byte.
            return DANBI_DONE;
        const int fault = cause != 0 ? cause : take_error(self->link.socket);
        if (fault != 0)
            return fail_for_lost_peer(k, self, fault);
        if (danbi_run_state(k) != DANBI_RUNNING || !wait_for(k, &self->link.waiter, NULL, 0, 0.01))
            return DANBI_DONE;
    }
}

danbi_status net_tcp_write_fire(const kernel *k)
{
    writer *self = k->state;
    if (!self)
        return DISCARD_SOME(k->in) ? DANBI_OK : DANBI_DONE;
    connection *link = &self->link;
    const danbi_status status = await_peer(k, link);
    if (status != DANBI_OK)
        return status == DANBI_DONE ? DROP_THE_REST(k, 0, link->place.name) : status;

    size_t count;
    const char *bytes =
        (const char *)danbi_reserve_pop_available(k->in, items_per_call(sizeof(item)), &count);
    if (!bytes)
        return await_receipt(k, self);
    for (size_t sent = 0; sent < count * sizeof(item);) {
        limit_unsent(k, self);
        const ssize_t more = send(link->socket, bytes + sent, count * sizeof(item) - sent, MSG_NOSIGNAL);
        if (more >= 0) {
            sent += more;
            note_progress(&link->waiter);
            continue;
        }
        const int cause = errno == EAGAIN || errno == EINTR ? discard_replies(link->socket) : errno;
        if (cause != 0)
            return fail_for_lost_peer(k, self, cause);
        look_for_progress(self);
        if (is_out_of_patience(k, &link->waiter) ||
            !wait_for_one(k, &link->waiter, link->socket, POLLOUT, 0.1)) {
            danbi_commit_pop_some(k->in, sent / sizeof(item));
            return DROP_THE_REST(k, 0, link->place.name);
        }
    }
    danbi_commit_pop(k->in);
    return DANBI_OK;
}
