// comms.ber: counts errors block by block, and seeks another delay whenever a block has unusually many.
//
// A step is made only when all bits that it could look at are there, so batches do not change the result.
#include "comms_ber.gen.h"

#include "alignment.h"
#include "symbols.h"

typedef comms_ber_kernel kernel;

enum { BLOCK = 256, BLOCKS_BETWEEN_LATE_SEARCHES = 16, MOST_AHEAD = 64 * WINDOW };

typedef struct {
    bit_streams bits;
    bool sent_has_ended, received_has_ended;
    int64_t next; // the first received bit that is not counted yet
    int64_t delay;
    bool was_aligned;
    int64_t ahead;         // how far past `next` it looks to settle the first delay, or 0
    int64_t blocks_adrift; // since the bits last matched
    double usual_rate;
    tally total, reported; // now, and at the last report
    int64_t slips, unaligned;
} meter;

danbi_status comms_ber_init(kernel *k)
{
    meter *self = k->state = calloc(1, sizeof *self);
    if (!self)
        return danbi_fail(k, "out of memory");
    self->bits.sent.item_size = self->bits.received.item_size = 1;
    self->blocks_adrift = 1;
    return DANBI_OK;
}

static int64_t greater(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

// Bits that no delay is known for count as guesses.
static void count_as_guesses(meter *self, int64_t bits)
{
    self->total.bits = self->unaligned = greater(bits, 0);
    self->total.errors = (self->total.bits + 1) / 2;
}

static void count_until(const kernel *k, meter *self, int64_t end)
{
    const tally found =
        compare_from(&self->bits, self->next, end, self->delay, greater(self->bits.oldest, k->params.skip));
    self->total.bits += found.bits;
    self->total.errors += found.errors;
    self->unaligned += self->blocks_adrift > 0 ? found.bits : 0;
    self->next = end;
    if (!self->was_aligned)
        count_as_guesses(self, end - k->params.skip);
}

static void change_delay(const kernel *k, meter *self, int64_t end, int64_t delay)
{
    if (self->was_aligned) {
        count_until(k, self, place_of_slip(&self->bits, self->next, end, self->delay, delay));
        if (self->next - self->delay > k->params.skip) {
            self->total.bits += llabs(delay - self->delay);
            self->total.errors += llabs(delay - self->delay);
            ++self->slips;
        }
    } else {
        count_as_guesses(self, self->next - greater(delay + k->params.skip, 0));
        self->reported = self->total;
    }
    self->delay = delay;
    self->was_aligned = true;
    self->blocks_adrift = 0;
}

// A wrong first delay would later count as a slip, so nothing is counted while others fit as well.
static void settle_first_delay(const kernel *k, meter *self)
{
    const int64_t from = self->next + self->ahead;
    const int64_t end = (int64_t)smaller(from + WINDOW, self->bits.received.end);
    const fit found = best_fit(&self->bits, from, end, self->delay, k->params.max_delay);
    const tally present = compare(&self->bits, from, end, self->delay);
    if (is_match(found.best) && is_clearly_better(found.best.errors, present.errors))
        self->delay = found.delay;
    self->ahead = is_ambiguous(found) && self->ahead < MOST_AHEAD ? self->ahead + WINDOW : 0;
    if (self->ahead == 0)
        change_delay(k, self, end, self->delay);
}

// Gives whether it has found another delay.
static bool realign(const kernel *k, meter *self)
{
    const int64_t end = (int64_t)smaller(self->next + WINDOW, self->bits.received.end);
    const tally present = compare(&self->bits, self->next, end, self->delay);
    // A search is costly, so it becomes rare once the longest delay has passed without a match.
    const bool is_due = self->blocks_adrift * BLOCK < k->params.max_delay + 4 * WINDOW ||
                        self->blocks_adrift % BLOCKS_BETWEEN_LATE_SEARCHES == 0;
    if (is_due && (!self->was_aligned || is_clearly_better(0, present.errors))) {
        const fit found = best_fit(&self->bits, self->next, end, self->delay, k->params.max_delay);
        const tally best = found.best;
        if (is_match(best) && (!self->was_aligned || is_clearly_better(best.errors, present.errors))) {
            if (self->was_aligned || !is_ambiguous(found)) {
                change_delay(k, self, end, found.delay);
            } else {
                self->delay = found.delay;
                self->ahead = WINDOW;
            }
            self->usual_rate = (double)best.errors / (double)best.bits;
            return true;
        }
    }
    const bool still_matches = is_match(present) || (self->blocks_adrift == 0 && present.bits < WINDOW);
    self->blocks_adrift = self->was_aligned && still_matches ? 0 : self->blocks_adrift + 1;
    return false;
}

static void step(const kernel *k, meter *self)
{
    const int64_t end = (int64_t)smaller(self->next + BLOCK, self->bits.received.end);
    const tally block = compare(&self->bits, self->next, end, self->delay);
    const double expected = self->usual_rate * (double)block.bits;
    const bool is_unusual = (double)block.errors > fmin(expected + 4 * sqrt(expected) + 2, 0.45 * BLOCK);
    if ((self->blocks_adrift > 0 || is_unusual) && realign(k, self))
        return;
    // The small constant keeps a clean stream from leading into the denormal numbers, which are slow.
    self->usual_rate += ((double)block.errors / BLOCK + 1e-9 - self->usual_rate) / 16;
    count_until(k, self, end);
    self->bits.oldest = greater(self->bits.oldest, self->next - self->delay - k->params.max_delay);
}

static double rate_of(int64_t errors, int64_t bits)
{
    return bits > 0 ? (double)errors / (double)bits : NAN;
}

static void report(__attribute__((unused)) const kernel *k, meter *self)
{
    const tally total = self->total;
#if comms_ber_has_recent
    const double recent = rate_of(total.errors - self->reported.errors, total.bits - self->reported.bits);
    if (!isnan(recent))
        (void)PUSH_ALL(k->recent, &recent, 1);
#endif
#if comms_ber_has_counts
    const comms_error_counts counts = {total.bits, total.errors, self->slips, self->unaligned, self->delay};
    (void)PUSH_ALL(k->counts, &counts, 1);
#endif
    self->reported = total;
}

static void warn_of_doubts(const kernel *k, const meter *self)
{
    const tally *total = &self->total;
    const int64_t missing = (int64_t)self->bits.sent.end + self->delay - (int64_t)self->bits.received.end;
    if (total->bits == 0)
        danbi_warn(k, "there were no bits to compare%s",
                   k->params.skip > 0 ? " after those that it skips" : "");
    else if (!self->was_aligned)
        danbi_warn(
            k,
            "the received bits match the sent ones at no delay within %lld, so the rate is given as 0.5; "
            "they may be inverted, or later than max_delay",
            (long long)k->params.max_delay);
    else if (self->slips > 0 || self->unaligned > 0)
        danbi_warn(k, "the rate includes %lld slips, and %lld bits that matched at no delay",
                   (long long)self->slips, (long long)self->unaligned);
    if (self->was_aligned && danbi_run_state(k) == DANBI_RUNNING &&
        missing > 64 + (int64_t)smaller(total->bits / 100, k->params.max_delay))
        danbi_warn(k, "the received bits end before the sent ones, so the rate is that of only %lld bits",
                   (long long)total->bits);
}

static danbi_status conclude(const kernel *k, meter *self)
{
    if (danbi_run_state(k) == DANBI_CANCELLED)
        return DANBI_DONE;
    warn_of_doubts(k, self);
    report(k, self);
    const double rate =
        !self->was_aligned && self->total.bits > 0 ? 0.5 : rate_of(self->total.errors, self->total.bits);
    (void)PUSH_ALL(k->out, &rate, 1);
    return DANBI_DONE;
}

static danbi_status take(const kernel *k, danbi_u8_input in, history *held, bool *has_ended)
{
    size_t count;
    const uint8_t *bits = danbi_reserve_pop_available(in, items_per_call(1), &count);
    *has_ended = !bits;
    if (!bits)
        return DANBI_OK;
    REQUIRE_SYMBOLS(k, bits, count, 1);
    if (!history_add(held, bits, count))
        return danbi_fail(k, "out of memory");
    danbi_commit_pop(in);
    return DANBI_OK;
}

danbi_status comms_ber_fire(const kernel *k)
{
    meter *self = k->state;
    history *sent = &self->bits.sent, *received = &self->bits.received;
    history_forget(sent, self->bits.oldest);
    history_forget(received, self->next);
    for (;;) {
        const int64_t end = self->next + self->ahead + WINDOW;
        const bool lacks_received = !self->received_has_ended && (int64_t)received->end < end;
        const bool lacks_sent =
            !self->sent_has_ended && (int64_t)sent->end < end - self->delay + k->params.max_delay;
        if (lacks_received || lacks_sent) {
            const danbi_status status = lacks_received
                                            ? take(k, k->received, received, &self->received_has_ended)
                                            : take(k, k->sent, sent, &self->sent_has_ended);
            // A firing that meets the end of an input and moves nothing would be the last, so it goes on.
            const bool has_met_end = lacks_received ? self->received_has_ended : self->sent_has_ended;
            if (status != DANBI_OK || !has_met_end)
                return status;
        } else if (self->next == (int64_t)received->end || self->bits.oldest >= (int64_t)sent->end) {
            return conclude(k, self);
        } else if (self->ahead > 0) {
            settle_first_delay(k, self);
        } else {
            step(k, self);
            if (self->total.bits - self->reported.bits >= k->params.interval)
                report(k, self);
        }
    }
}

danbi_status comms_ber_finish(const kernel *k)
{
    meter *self = k->state;
    free(self->bits.sent.bytes);
    free(self->bits.received.bytes);
    free(self);
    return DANBI_OK;
}
