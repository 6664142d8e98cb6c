// net.udp_read: takes many datagrams in one call, and keeps the whole frames of each.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for recvmmsg
#include "net_udp_read.gen.h"

typedef net_udp_read_kernel kernel;
typedef net_udp_read_out_item item;

#include "../common/waiter.h"
#include "endpoint.h"
#include "packets.h"

#include <linux/sock_diag.h>

// A slot holds the largest datagram. Its odd size keeps the slots in different sets of the cache.
enum { slot_count = 64, slot_size = 65536 + 1536, socket_buffer = 16 << 20 };

typedef struct receiver {
    endpoint place;
    int socket;
    waiter waiter;
    size_t unit;
    uint64_t datagrams, bytes;
    uint32_t drops_counted;
    bool has_warned;
    struct mmsghdr batch[slot_count];
    struct iovec slots[slot_count];
    unsigned char memory[(size_t)slot_count * slot_size];
} receiver;

static bool is_multicast(const address *place)
{
    return place->any.sa_family == AF_INET ? IN_MULTICAST(ntohl(place->v4.sin_addr.s_addr))
                                           : IN6_IS_ADDR_MULTICAST(&place->v6.sin6_addr);
}

static danbi_status open_receiver(const kernel *k, receiver *self)
{
    if (find_endpoint(k, &self->place, k->params.host, k->params.port) != DANBI_OK)
        return DANBI_FAILED;
    const address *place = &self->place.addresses[0];
    if (is_multicast(place))
        return danbi_fail(k, "cannot listen at %s: it joins no multicast group", self->place.name);
    self->socket = open_socket(place, SOCK_DGRAM);
    set_option(self->socket, SOL_SOCKET, SO_RCVBUF, socket_buffer); // The system cuts this to its limit.
    if (self->socket < 0 || bind(self->socket, &place->any, place->size) != 0)
        return fail_to_listen(k, self->place.name, errno);
    self->unit = unit_of(danbi_signal_of(k, out));
    for (size_t i = 0; i < slot_count; ++i) {
        self->slots[i] = (struct iovec){self->memory + i * slot_size, slot_size};
        self->batch[i].msg_hdr = (struct msghdr){.msg_iov = &self->slots[i], .msg_iovlen = 1};
    }
    return open_waiter(k, &self->waiter);
}

// The system counts only the datagrams that it drops, so each is taken to be of the average size.
static void count_system_drops(const kernel *k, receiver *self)
{
    uint32_t counts[SK_MEMINFO_VARS] = {0};
    if (getsockopt(self->socket, SOL_SOCKET, SO_MEMINFO, counts, &(socklen_t){sizeof counts}) != 0)
        return;
    const uint32_t lost = counts[SK_MEMINFO_DROPS] - self->drops_counted;
    self->drops_counted = counts[SK_MEMINFO_DROPS];
    const double average = self->datagrams ? (double)self->bytes / (double)self->datagrams / sizeof(item) : 1;
    danbi_count_dropped(k, (uint64_t)ceil(lost * average));
}

static void close_receiver(const kernel *k, receiver *self)
{
    if (self->socket > 0)
        count_system_drops(k, self);
    close_socket(&self->socket);
    close_waiter(&self->waiter);
}

DEFINE_DEVICE_HOOKS(net_udp_read, receiver, k->params.port != 0, open_receiver, close_receiver)

static danbi_status await_datagram(const kernel *k, receiver *self)
{
    if (k->params.timeout == 0 || self->datagrams == 0)
        return danbi_wait_fd(k, self->socket, POLLIN) ? DANBI_OK : DANBI_DONE;
    const double left = k->params.timeout - seconds_idle(&self->waiter);
    return left > 0 && wait_for_one(k, &self->waiter, self->socket, POLLIN, left) ? DANBI_OK : DANBI_DONE;
}

// Gives how many of a datagram's bytes are whole frames.
static size_t whole_part(const kernel *k, receiver *self, size_t size)
{
    const size_t unit_size = self->unit * sizeof(item), rest = size % unit_size;
    if (rest > 0) {
        danbi_count_dropped(k, items_begun(rest));
        if (!self->has_warned)
            danbi_warn(k, CUT_PACKET_WARNING, "datagram", size, self->unit > 1 ? "a frame" : "an item",
                       unit_size);
        self->has_warned = true;
    }
    return size - rest;
}

danbi_status net_udp_read_fire(const kernel *k)
{
    receiver *self = k->state;
    if (!self || danbi_run_state(k) != DANBI_RUNNING)
        return DANBI_DONE;
    const int count = recvmmsg(self->socket, self->batch, slot_count, 0, NULL);
    if (count < 0 && (errno == EAGAIN || errno == EINTR))
        return await_datagram(k, self);
    if (count < 0) {
        char failure[message_size];
        snprintf(failure, sizeof failure, "cannot receive at %s: %s", self->place.name, strerror(errno));
        return fail_source(k, self->datagrams > 0, failure);
    }
    if (self->datagrams == 0)
        danbi_expect_items(k->out, DANBI_ENDLESS);

    size_t bytes = 0; // The datagrams are moved together, at the start of the first slot.
    bool has_ended = false;
    for (int i = 0; i < count && !has_ended; ++i) {
        const size_t size = self->batch[i].msg_len, whole = whole_part(k, self, size);
        memmove(self->memory + bytes, self->slots[i].iov_base, whole);
        bytes += whole;
        self->datagrams += size > 0;
        self->bytes += size;
        has_ended = size == 0 && k->params.eof;
    }
    count_system_drops(k, self);
    note_progress(&self->waiter);
    return PUSH_FRAMES(k->out, self->memory, bytes / sizeof(item), self->unit) && !has_ended ? DANBI_OK
                                                                                             : DANBI_DONE;
}
