// net.zmq_write: keeps count of what ZeroMQ still holds, so that it can wait for that and yet be stopped.
#include "net_zmq_write.gen.h"

typedef net_zmq_write_kernel kernel;
typedef net_zmq_write_in_item item;

#include "../common/waiter.h"
#include "packets.h"
#include "zeromq.h"

#include <linux/sockios.h>
#include <stdatomic.h>
#include <sys/ioctl.h>

enum { message_bytes = 32 << 10 };

typedef struct writer {
    zeromq link;
    waiter waiter;
    bool pushes, has_mentioned;
    size_t unit;
    long subscriptions;
    atomic_size_t queued; // These items are in messages that ZeroMQ has not yet given to the system.
    size_t undelivered;   // These bytes were on their way at the last look.
} writer;

typedef struct message {
    writer *owner;
    size_t count;
    unsigned char bytes[];
} message;

static danbi_status open_writer(const kernel *k, writer *self)
{
    self->pushes = strcmp(k->params.pattern, "push") == 0;
    self->unit = unit_of(danbi_signal_of(k, in));
    if (self->pushes && k->params.topic[0])
        return danbi_fail(k, "only the pattern \"pub\" has a topic");
    // To its peers XPUB is PUB, but it tells who subscribes, and when it would have to drop.
    if (open_zeromq(k, &self->link, self->pushes ? ZMQ_PUSH : ZMQ_XPUB, self->pushes ? 8 : 256) != DANBI_OK)
        return DANBI_FAILED;
    if (!self->pushes)
        set_zeromq_option(self->link.socket, ZMQ_XPUB_NODROP, 1);
    return open_waiter(k, &self->waiter);
}

static void close_writer(const kernel *k, writer *self)
{
    (void)k;
    close_zeromq(&self->link);
    close_waiter(&self->waiter);
}

DEFINE_DEVICE_HOOKS(net_zmq_write, writer, k->params.address[0], open_writer, close_writer)

static void release_message(void *bytes, void *whole)
{
    (void)bytes;
    message *self = whole;
    self->owner->queued -= self->count;
    free(self);
}

// Gives 0 or an errno.
static int send_message(const kernel *k, writer *self, const item *items, size_t count)
{
    const char *topic = k->params.topic;
    message *copy = malloc(sizeof *copy + count * sizeof(item));
    zmq_msg_t part;
    if (!copy || zmq_msg_init_data(&part, copy->bytes, count * sizeof(item), release_message, copy) != 0) {
        free(copy);
        return ENOMEM;
    }
    *copy = (message){self, count};
    memcpy(copy->bytes, items, count * sizeof(item));
    self->queued += count;
    if ((!topic[0] || zmq_send(self->link.socket, topic, strlen(topic), ZMQ_SNDMORE | ZMQ_DONTWAIT) >= 0) &&
        zmq_msg_send(&part, self->link.socket, ZMQ_DONTWAIT) >= 0)
        return 0;
    const int cause = errno;
    zmq_msg_close(&part);
    return cause;
}

static danbi_status fail_to_send(const kernel *k, int cause)
{
    return danbi_fail_draining(k, "cannot send to %s: %s", k->params.address, zmq_strerror(cause));
}

static danbi_status fail_for_lost_reader(const kernel *k)
{
    return danbi_fail_draining(k, "the reader at %s has left before the end of the stream",
                               k->params.address);
}

static void look_for_progress(writer *self)
{
    size_t bytes = self->queued * sizeof(item);
    for (size_t i = 0; i < self->link.listed; ++i) {
        int unacknowledged = 0;
        ioctl(self->link.peers[i], SIOCOUTQ, &unacknowledged);
        bytes += unacknowledged;
    }
    if (bytes != self->undelivered)
        note_progress(&self->waiter);
    self->undelivered = bytes;
}

static danbi_status publish(const kernel *k, writer *self, const item *items, size_t count)
{
    follow_peers(&self->link);
    if (self->link.departures > 0 && self->link.greeted == 0)
        danbi_warn(k, "the last subscriber at %s has left, so items are dropped until another comes",
                   k->params.address);
    self->link.departures = 0;
    for (unsigned char subscribes = 2; zmq_recv(self->link.socket, &subscribes, 1, ZMQ_DONTWAIT) >= 0;)
        self->subscriptions += subscribes == 1 ? 1 : subscribes == 0 ? -1 : 0;

    int cause = send_message(k, self, items, count);
    if (cause == EAGAIN || self->subscriptions <= 0)
        danbi_count_dropped(k, count);
    if (cause == EAGAIN && self->link.greeted <= 1)
        return DANBI_OK;
    // One subscriber is behind, and the others still get the message. ZeroMQ then passes that one over,
    // without a word, until it has room again.
    if (cause == EAGAIN) {
        set_zeromq_option(self->link.socket, ZMQ_XPUB_NODROP, 0);
        cause = send_message(k, self, items, count);
        set_zeromq_option(self->link.socket, ZMQ_XPUB_NODROP, 1);
    }
    return cause == 0 ? DANBI_OK : fail_to_send(k, cause);
}

// Gives DANBI_DONE if the run is stopped and no reader takes the items.
static danbi_status push(const kernel *k, writer *self, const item *items, size_t count)
{
    zeromq *link = &self->link;
    for (;;) {
        follow_peers(link);
        if (link->departures > 0 && link->greeted == 0)
            return fail_for_lost_reader(k);
        if (link->departures > 0)
            danbi_warn(k, "a reader at %s has left, and what was on its way to it is lost",
                       k->params.address);
        link->departures = 0;

        int events = 0, fd = -1; // The descriptor tells only of what happens after the events were read.
        zmq_getsockopt(link->socket, ZMQ_EVENTS, &events, &(size_t){sizeof events});
        // ZeroMQ would queue for a connection that has not yet shown itself to be a reader.
        if ((events & ZMQ_POLLOUT) && link->greeted > 0) {
            const int cause = send_message(k, self, items, count);
            if (cause == EAGAIN || cause == EINTR)
                continue;
            note_progress(&self->waiter);
            return cause == 0 ? DANBI_OK : fail_to_send(k, cause);
        }
        look_for_progress(self);
        if (link->greeted == 0 && !self->has_mentioned &&
            seconds_idle(&self->waiter) > seconds_until_mention) {
            danbi_warn(k, "it waits for a reader with the pattern \"pull\" at %s", k->params.address);
            self->has_mentioned = true;
        }
        zmq_getsockopt(link->greeted > 0 ? link->socket : link->monitor, ZMQ_FD, &fd, &(size_t){sizeof fd});
        if ((link->greeted == 0 && danbi_run_state(k) != DANBI_RUNNING) ||
            is_out_of_patience(k, &self->waiter) || !wait_for_one(k, &self->waiter, fd, POLLIN, 0.1))
            return DANBI_DONE;
    }
}

// Closing would lose what ZeroMQ holds, so this waits until the peers' systems have it all.
static danbi_status await_receipt(const kernel *k, writer *self)
{
    // A reader that leaves after this long without taking anything cannot have had the end of the stream.
    const double stall_seconds = 0.25;
    for (bool was_stalled = false;;) {
        follow_peers(&self->link);
        if (self->pushes && self->link.departures > 0 && was_stalled)
            return fail_for_lost_reader(k);
        // ZeroMQ lets go of a departed peer's messages only when the socket is used.
        zmq_getsockopt(self->link.socket, ZMQ_EVENTS, &(int){0}, &(size_t){sizeof(int)});
        look_for_progress(self);
        if (self->undelivered == 0 || self->link.connected == 0)
            return DANBI_DONE;
        const double idle = seconds_idle(&self->waiter);
        was_stalled = idle > stall_seconds;
        if (is_out_of_patience(k, &self->waiter) || (!self->pushes && idle > patience_after_progress) ||
            !wait_for(k, &self->waiter, NULL, 0, 0.005))
            return DROP_THE_REST(k, self->queued, k->params.address);
    }
}

danbi_status net_zmq_write_fire(const kernel *k)
{
    writer *self = k->state;
    if (!self)
        return DISCARD_SOME(k->in) ? DANBI_OK : DANBI_DONE;
    const size_t units = message_bytes / (self->unit * sizeof(item));
    size_t count;
    const item *items = POP_AT_LEAST(k->in, self->unit, (units > 0 ? units : 1) * self->unit, &count);
    if (!items)
        return await_receipt(k, self);
    if (count > self->unit)
        count -= count % self->unit;
    const danbi_status status = self->pushes ? push(k, self, items, count) : publish(k, self, items, count);
    danbi_commit_pop_some(k->in, status == DANBI_OK ? count : 0);
    return status == DANBI_DONE ? DROP_THE_REST(k, self->queued, k->params.address) : status;
}
