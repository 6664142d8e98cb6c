// net.zmq_read: a subscriber takes every message at once and drops for itself, since its publisher would not
// say what it had dropped.
#include "net_zmq_read.gen.h"

typedef net_zmq_read_kernel kernel;
typedef net_zmq_read_out_item item;

#include "../common/intake.h"
#include "packets.h"
#include "zeromq.h"

// A reader that has all that it wants ends within this many seconds, and then misses no writer.
static const double seconds_until_departure_matters = 0.5;

typedef struct reader {
    zeromq link;
    intake intake;
    const char *address;
    double timeout;
    bool pulls;

    // Only the thread uses these.
    bool is_first_part, has_received, has_met_peer, has_warned_of_cut;
} reader;

static void take_part(reader *self, zmq_msg_t *part)
{
    const bool is_topic = !self->pulls && self->is_first_part && zmq_msg_more(part);
    self->is_first_part = !zmq_msg_more(part);
    self->has_received = true;
    if (is_topic)
        return;
    const size_t size = zmq_msg_size(part), unit_size = self->intake.frame * sizeof(item);
    const size_t rest = size % unit_size;
    if (rest > 0) {
        intake_count_dropped(&self->intake, items_begun(rest));
        if (!self->has_warned_of_cut)
            intake_warn(&self->intake, CUT_PACKET_WARNING, "message", size,
                        self->intake.frame > 1 ? "a frame" : "an item", unit_size);
        self->has_warned_of_cut = true;
    }
    intake_put(&self->intake, zmq_msg_data(part), (size - rest) / sizeof(item), self->pulls);
}

static void tell_of_peers(reader *self, double idle)
{
    zeromq *link = &self->link;
    follow_peers(link);
    if (link->departures > 0 && idle > seconds_until_departure_matters) {
        if (link->greeted == 0)
            intake_warn(&self->intake, "the writer at %s has left; it waits for another", self->address);
        link->departures = 0;
    }
    self->has_met_peer = self->has_met_peer || link->greeted > 0 || self->has_received;
    if (!self->has_met_peer && idle > seconds_until_mention) {
        intake_warn(&self->intake, "it waits for a writer with the pattern \"%s\" at %s",
                    self->pulls ? "push" : "pub", self->address);
        self->has_met_peer = true;
    }
}

static void *receive_messages(void *state)
{
    reader *self = state;
    char failure[message_size] = "";
    zmq_msg_t part;
    zmq_msg_init(&part);
    for (double heard_at = monotonic_seconds(); !self->intake.is_closing;) {
        if (zmq_msg_recv(&part, self->link.socket, 0) >= 0) {
            take_part(self, &part);
            heard_at = monotonic_seconds();
            continue;
        }
        if (errno != EAGAIN && errno != EINTR) {
            snprintf(failure, sizeof failure, "cannot receive from %s: %s", self->address,
                     zmq_strerror(errno));
            break;
        }
        const double idle = monotonic_seconds() - heard_at;
        if (self->has_received && self->timeout > 0 && idle >= self->timeout)
            break;
        tell_of_peers(self, idle);
    }
    zmq_msg_close(&part);
    return intake_end(&self->intake, failure);
}

static danbi_status open_reader(const kernel *k, reader *self)
{
    self->address = k->params.address;
    self->timeout = k->params.timeout;
    self->pulls = strcmp(k->params.pattern, "pull") == 0;
    self->is_first_part = true;
    if (self->pulls && k->params.topic[0])
        return danbi_fail(k, "only the pattern \"sub\" has a topic");
    if (open_zeromq(k, &self->link, self->pulls ? ZMQ_PULL : ZMQ_SUB, self->pulls ? 8 : 1000) != DANBI_OK)
        return DANBI_FAILED;
    set_zeromq_option(self->link.socket, ZMQ_RCVTIMEO, intake_poll_ms);
    if (self->pulls)
        danbi_can_wait(k);
    else
        zmq_setsockopt(self->link.socket, ZMQ_SUBSCRIBE, k->params.topic, strlen(k->params.topic));

    // A publisher sends in bursts whatever its rate, so a subscriber always has room for a few megabytes.
    const size_t unit = unit_of(danbi_signal_of(k, out));
    const size_t units = (self->pulls ? 64 << 10 : 4 << 20) / (unit * sizeof(item)) + 1;
    const size_t backlog = self->pulls ? 0 : frames_in(backlog_seconds(k), k->params.sample_rate);
    return open_intake(k, &self->intake, unit, units > backlog ? units : backlog, receive_messages, self);
}

static void close_reader(const kernel *k, reader *self)
{
    close_intake(k, &self->intake);
    close_zeromq(&self->link);
}

DEFINE_DEVICE_HOOKS(net_zmq_read, reader, k->params.address[0], open_reader, close_reader)

danbi_status net_zmq_read_fire(const kernel *k)
{
    reader *self = k->state;
    return self ? push_from_intake(k, &self->intake) : DANBI_DONE;
}
