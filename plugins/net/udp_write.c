// net.udp_write: fills its datagrams however the items trickle in, and hands the system many in one call.
#include "net_udp_write.gen.h"

typedef net_udp_write_kernel kernel;
typedef net_udp_write_in_item item;

#include "../common/thread.h"
#include "endpoint.h"
#include "packets.h"

#include <netinet/udp.h>
#include <poll.h>

enum { largest_datagram = 65507, most_segments = 64 };

typedef struct sender {
    endpoint peer;
    int socket;
    size_t unit, per_datagram, per_call; // These count items.
    bool segments, has_warned;

    // A firing cannot wait for items with a time limit, so a thread sends a datagram that does not fill up.
    pthread_t flusher;
    bool has_flusher;
    double longest_hold;
    pthread_mutex_t
        lock; // It guards the fields below. While `held` is 0, the firing may use them without it.
    pthread_cond_t has_news;
    bool is_flusher_idle, is_closing;
    size_t held; // So many items wait in `begun`.
    double held_since;
    size_t last_sent;
    uint64_t dropped;
    int refusal;
    unsigned char begun[largest_datagram];
} sender;

static bool is_unreachable(int cause)
{
    return cause == ECONNREFUSED || cause == EHOSTUNREACH || cause == ENETUNREACH || cause == EHOSTDOWN;
}

// The system tells of a refusal only after the call that sent the datagram.
static void note_refusal(sender *self, int cause)
{
    self->dropped += self->last_sent;
    self->last_sent = 0;
    self->refusal = cause;
}

// Makes one call. Gives 0 if the items have gone or are counted as dropped, and else an errno.
static int try_to_send(sender *self, const void *items, size_t count)
{
    for (;;) {
        const int cause = send(self->socket, items, count * sizeof(item), 0) < 0 ? errno : 0;
        if (cause == ECONNREFUSED || (is_unreachable(cause) && self->last_sent > 0)) {
            note_refusal(self, cause);
            continue;
        }
        if (cause != 0 && !is_unreachable(cause) && cause != ENOBUFS)
            return cause;
        self->last_sent = count;
        if (cause != 0)
            note_refusal(self, cause);
        return 0;
    }
}

static void *flush_when_due(void *state)
{
    sender *self = state;
    pthread_mutex_lock(&self->lock);
    while (!self->is_closing) {
        const size_t whole = self->held - self->held % self->unit;
        const double wait = self->held_since + self->longest_hold - monotonic_seconds();
        self->is_flusher_idle = whole == 0;
        if (whole == 0) {
            pthread_cond_wait(&self->has_news, &self->lock);
        } else if (wait > 0) {
            pthread_mutex_unlock(&self->lock);
            usleep((useconds_t)(wait * 1e6) + 1);
            pthread_mutex_lock(&self->lock);
        } else if (try_to_send(self, self->begun, whole) == 0) {
            self->held -= whole;
            memmove(self->begun, self->begun + whole * sizeof(item), self->held * sizeof(item));
        } else { // The next firing meets a lasting fault too, and reports it.
            self->held_since = monotonic_seconds();
        }
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

static danbi_status open_sender(const kernel *k, sender *self)
{
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->has_news, NULL);
    if (find_endpoint(k, &self->peer, k->params.host, k->params.port) != DANBI_OK)
        return DANBI_FAILED;
    const address *place = &self->peer.addresses[0];
    const size_t payload = place->any.sa_family == AF_INET ? ethernet_payload : ethernet_payload_v6;
    self->unit = unit_of(danbi_signal_of(k, in));
    self->per_datagram =
        k->params.items ? (size_t)k->params.items : payload / sizeof(item) / self->unit * self->unit;
    const size_t size = self->per_datagram * sizeof(item);
    if (size == 0)
        return danbi_fail(k, "an item of %zu bytes fits no Ethernet frame; items = 1 sends it in fragments",
                          sizeof(item));
    if (size > largest_datagram)
        return danbi_fail(k, "a datagram holds at most %d bytes, and these items make %zu", largest_datagram,
                          size);

    self->socket = open_socket(place, SOCK_DGRAM);
    if (self->socket < 0 || connect(self->socket, &place->any, place->size) != 0)
        return danbi_fail(k, "cannot send to %s: %s", self->peer.name, strerror(errno));
    self->segments = set_option(self->socket, IPPROTO_UDP, UDP_SEGMENT, (int)size);
    self->per_call =
        self->per_datagram * (self->segments ? smaller(most_segments, largest_datagram / size) : 1);
    self->longest_hold = period_seconds(k) / 2;
    if (k->params.items > 0)
        return DANBI_OK;
    self->has_flusher = start_thread(k, &self->flusher, flush_when_due, self);
    return self->has_flusher ? DANBI_OK : DANBI_FAILED;
}

static void report_drops(const kernel *k, sender *self)
{
    danbi_count_dropped(k, self->dropped);
    if (self->dropped > 0 && !self->has_warned)
        danbi_warn(k, "nothing receives at %s (%s), so items are dropped until something does",
                   self->peer.name, strerror(self->refusal));
    self->has_warned = self->has_warned || self->dropped > 0;
    self->dropped = 0;
}

static void close_sender(const kernel *k, sender *self)
{
    pthread_mutex_lock(&self->lock);
    self->is_closing = true;
    pthread_cond_signal(&self->has_news);
    pthread_mutex_unlock(&self->lock);
    if (self->has_flusher)
        pthread_join(self->flusher, NULL);
    const int cause = self->socket > 0 ? take_error(self->socket) : 0;
    if (is_unreachable(cause))
        note_refusal(self, cause);
    report_drops(k, self);
    close_socket(&self->socket);
}

DEFINE_DEVICE_HOOKS(net_udp_write, sender, k->params.port != 0, open_sender, close_sender)

// Sends one empty datagram if `count` is 0.
static danbi_status send_items(const kernel *k, sender *self, const void *items, size_t count)
{
    for (size_t sent = 0;;) {
        const size_t part = smaller(count - sent, self->per_call);
        const int cause = try_to_send(self, (const char *)items + sent * sizeof(item), part);
        if (cause == 0) {
            sent += part;
            if (sent == count)
                return DANBI_OK;
        } else if (cause == EAGAIN || cause == EINTR) {
            if (!danbi_wait_fd_draining(k, self->socket, POLLOUT))
                return DANBI_DONE;
        } else if (self->segments) { // A route with smaller frames, such as a tunnel, takes no segments.
            set_option(self->socket, IPPROTO_UDP, UDP_SEGMENT, 0);
            self->segments = false;
            self->per_call = self->per_datagram;
        } else {
            return danbi_fail_draining(k, "cannot send to %s: %s", self->peer.name, strerror(cause));
        }
    }
}

static size_t take_from_flusher(sender *self)
{
    pthread_mutex_lock(&self->lock);
    const size_t held = self->held;
    self->held = 0;
    pthread_mutex_unlock(&self->lock);
    return held;
}

static void leave_to_flusher(sender *self, size_t held, bool are_all_new)
{
    pthread_mutex_lock(&self->lock);
    self->held = held;
    if (are_all_new)
        self->held_since = monotonic_seconds();
    if (held >= self->unit && self->is_flusher_idle)
        pthread_cond_signal(&self->has_news);
    pthread_mutex_unlock(&self->lock);
}

static danbi_status send_the_end(const kernel *k, sender *self, size_t held)
{
    danbi_status status = held > 0 ? send_items(k, self, self->begun, held) : DANBI_OK;
    if (status == DANBI_OK && k->params.eof && danbi_run_state(k) != DANBI_CANCELLED)
        status = send_items(k, self, self->begun, 0);
    return status == DANBI_OK ? DANBI_DONE : status;
}

danbi_status net_udp_write_fire(const kernel *k)
{
    sender *self = k->state;
    if (!self)
        return DISCARD_SOME(k->in) ? DANBI_OK : DANBI_DONE;
    size_t count;
    const item *items = danbi_reserve_pop_available(k->in, 4 * self->per_call, &count);
    const size_t before = take_from_flusher(self);
    report_drops(k, self);
    if (!items)
        return send_the_end(k, self, before);

    // The items first fill the datagram that is begun, then make full ones, and the rest begin the next.
    const size_t first = before > 0 ? smaller(count, self->per_datagram - before) : 0;
    const size_t rest = (count - first) % self->per_datagram, full = count - first - rest;
    memcpy(self->begun + before * sizeof(item), items, first * sizeof(item));
    const size_t kept = (before + first) % self->per_datagram;
    danbi_status status =
        kept < before + first ? send_items(k, self, self->begun, self->per_datagram) : DANBI_OK;
    if (status == DANBI_OK && full > 0)
        status = send_items(k, self, items + first, full);
    memcpy(self->begun + kept * sizeof(item), items + first + full, rest * sizeof(item));
    danbi_commit_pop(k->in);
    leave_to_flusher(self, kept + rest, before == 0 || kept == 0);
    return status;
}
