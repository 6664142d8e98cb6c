// comms.find_packets: firings score their places side by side. Each then waits for its turn at the output,
// where it picks the preambles and cuts the packets in order.
#include "comms_find_packets.gen.h"

typedef comms_find_packets_kernel kernel;
typedef comms_find_packets_in_item item;

#include "history.h"
#include "packets.h"
#include "preamble.h"
#include "symbols.h"

enum { JOB_ITEMS = 1 << 15 };

typedef struct {
    preamble preamble;
    size_t spacing;

    // Only the firing with the input's turn uses these.
    history unscored;
    uint64_t scored, unusable;

    // Only the firing with the output's turn uses these.
    history items, scores;
    uint64_t next; // the first place that may still start a packet
    uint64_t cut_short;
} finder;

static const char *check_sizes(const kernel *k)
{
    if (k->params.length % k->params.size_unit != 0)
        return "length must be a multiple of size_unit";
    if (k->params.field_bits > 0 && IS_COMPLEX(item))
        return "a length field is read from bits, so it needs the type u8 or f32";
    if (k->params.field_offset + k->params.field_bits > k->params.length)
        return "the length field must lie within the first `length` items";
    return NULL;
}

danbi_status comms_find_packets_init(kernel *k)
{
    finder *self = k->state = calloc(1, sizeof *self);
    const char *fault = self ? check_sizes(k) : "out of memory";
    if (!fault)
        fault =
            preamble_init(&self->preamble, k->params.pattern, k->params.preamble, k->params.preamble_count);
    if (fault) {
        free(self);
        return danbi_fail(k, "%s", fault);
    }
    self->spacing = k->params.spacing < 0 ? self->preamble.length - 1 : (size_t)k->params.spacing;
    self->unscored.item_size = self->items.item_size = sizeof(item);
    self->scores.item_size = sizeof(float);
    return DANBI_OK;
}

// Gives the length of the packet after the preamble at `place`, or a part of it while its field is missing.
static size_t length_at(const kernel *k, const finder *self, uint64_t place)
{
    const uint64_t start = place + self->preamble.length;
    const size_t bits = k->params.field_bits;
    if (bits == 0 || start + k->params.length > self->items.end)
        return k->params.length;
    const item *field = history_at(&self->items, start + k->params.field_offset);
    const bool is_lsb_first = strcmp(k->params.field_order, "lsb") == 0;
    const double middle = preamble_middle(&self->preamble, history_at(&self->items, place));
    size_t value = 0;
    for (size_t bit = 0; bit < bits; ++bit)
        value |= (size_t)(__real__ field[bit] > middle) << (is_lsb_first ? bit : bits - 1 - bit);
    return k->params.length + value * k->params.size_unit;
}

// What the stream does not have of the packet becomes zeros.
static bool push_packet(const kernel *k, const finder *self, uint64_t place, size_t length)
{
#if comms_find_packets_has_out_sizes
    if (!push_size(k->out_sizes, length / k->params.size_unit))
        return false;
#endif
#if comms_find_packets_has_out_samples
    if (!push_sample(k->out_samples, place))
        return false;
#endif
    const item *found = history_at(&self->items, place), *items = found + self->preamble.length;
    const size_t present = smaller(length, self->items.end - place - self->preamble.length);
    item *packet = danbi_scratch(k, length * sizeof(item), NULL);
    memcpy(packet, items, present * sizeof(item));
    memset(packet + present, 0, (length - present) * sizeof(item));
    if (IS_COMPLEX(item) && k->params.correct) {
        const point correction = preamble_correction(&self->preamble, found);
        for (size_t i = 0; i < present; ++i)
            packet[i] = (item)product(packet[i], correction);
    }
    return PUSH_ALL(k->out, packet, length);
}

// Moves on to the next place that scores enough, and no less than those soon after it. False if the scores
// so far show none.
static bool seek_preamble(const kernel *k, finder *self, bool has_ended)
{
    // Rounding must not keep a perfect match below a threshold of 1.
    const float least = IS_INTEGER(item) ? (float)((int64_t)self->preamble.length - k->params.max_errors)
                                         : (float)(k->params.threshold * k->params.threshold * (1 - 1e-5));
    if (self->next >= self->scores.end)
        return false;
    const float *scores = history_at(&self->scores, self->next);
    const size_t count = self->scores.end - self->next;
    size_t i = 0;
    bool is_found = false;
    for (; i < count; ++i) {
        if (!(scores[i] >= least))
            continue;
        const size_t last = smaller(i + self->spacing, count - 1);
        size_t rival = i + 1;
        while (rival <= last && !(scores[rival] > scores[i]))
            ++rival;
        if (rival > last) {
            is_found = has_ended || i + self->spacing < count;
            break;
        }
    }
    self->next += i;
    return is_found;
}

// False once nothing reads the packets.
static bool cut_packets(const kernel *k, finder *self, bool has_ended)
{
    while (seek_preamble(k, self, has_ended)) {
        const uint64_t start = self->next + self->preamble.length;
        const size_t length = length_at(k, self, self->next);
        const bool is_whole = start + length <= self->items.end;
        if (!is_whole && !has_ended)
            break;
        if (!is_whole && !k->params.pad)
            ++self->cut_short;
        else if (!push_packet(k, self, self->next, length))
            return false;
        self->next = k->params.overlap ? self->next + self->spacing + 1 : start + length;
    }
    history_forget(&self->items, self->next);
    history_forget(&self->scores, self->next);
    return true;
}

// An empty reservation waits for the firings before this one. False once nothing reads the packets.
static bool await_turn(const kernel *k)
{
#if comms_find_packets_has_out_sizes
    danbi_keep_ticket(k->out_sizes);
#endif
#if comms_find_packets_has_out_samples
    danbi_keep_ticket(k->out_samples);
#endif
    danbi_keep_ticket(k->out);
    if (!danbi_reserve_push(k->out, 0))
        return false;
    danbi_commit_push(k->out);
    return true;
}

danbi_status comms_find_packets_fire(const kernel *k)
{
    finder *self = k->state;
    size_t count;
    const item *arrived = RESERVE_ARRIVED(k, JOB_ITEMS, &count);
    if (!arrived)
        return DANBI_DONE;
#ifdef comms_find_packets_is_u8
    if (k->params.pattern[0])
        REQUIRE_SYMBOLS(k, arrived, count, 1);
#endif
    item *added = history_extend(&self->unscored, count);
    if (!added)
        return danbi_fail(k, "out of memory");
    self->unusable += COPY_USABLE(added, arrived, count);
    danbi_commit_pop_some(k->in, count);

    const size_t held = self->unscored.end - self->scored;
    const size_t places = held - smaller(held, self->preamble.length - 1);
    float *scores = danbi_scratch(k, (places + 1) * sizeof(float) + held * sizeof(item), NULL);
    const item *items =
        memcpy(scores + places, history_at(&self->unscored, self->scored), held * sizeof(item));
    self->scored += places;
    history_forget(&self->unscored, self->scored);
    danbi_consume_ticket(k->in);

    score_places(&self->preamble, items, scores, places);
    if (!await_turn(k))
        return DANBI_DONE;
    if (!history_add(&self->items, items + held - count, count) ||
        !history_add(&self->scores, scores, places))
        return danbi_fail(k, "out of memory");
    return cut_packets(k, self, false) ? DANBI_OK : DANBI_DONE;
}

danbi_status comms_find_packets_finish(const kernel *k)
{
    finder *self = k->state;
    if (await_turn(k) && cut_packets(k, self, true) && self->cut_short > 0)
        danbi_warn(k, "it left out %llu of its packets, within which the input ended; pad = true keeps them",
                   (unsigned long long)self->cut_short);
    REPORT_UNUSABLE(k, self->unusable);
    free(self->unscored.bytes);
    free(self->items.bytes);
    free(self->scores.bytes);
    free(self);
    return DANBI_OK;
}
