// comms.viterbi: a stream is cut into blocks at fixed places, and each is decoded with enough steps to either
// side for the paths to merge. So blocks are decoded side by side, and give the same bits in any order.
#include "comms_viterbi.gen.h"

#include "../common/streams.h"
#include "convolutional.h"
#include "point.h"

typedef comms_viterbi_kernel kernel;
typedef comms_viterbi_in_item item;

enum { MARGIN_PER_BIT = 16 }; // steps to each side of a block, for each bit of the constraint

// A state is the latest inputs, with the newest as its lowest bit. A branch is a state with one older bit
// above it.
typedef struct {
    size_t states;
    bool has_begun;    // Only the firing with the input's turn uses this
    uint64_t unusable; // and this.
    float coded[];     // for each generator, its bit on each branch
} trellis;

// One firing's work, and its memory.
typedef struct {
    size_t steps;
    bool starts_at_zero, ends_at_zero;
    float *soft, *costs, *next_costs, *branches;
    uint8_t *choices; // for each step and state, the older bit of the best path into it
    uint8_t *bits;
} block;

danbi_status comms_viterbi_init(kernel *k)
{
    if (CHECK_CODE(k) != DANBI_OK)
        return DANBI_FAILED;
    const int constraint = (int)k->params.constraint;
    const size_t branches = (size_t)1 << constraint;
    if ((k->params.frame > 0 ? k->params.frame : k->params.block) * branches > (size_t)1 << 30)
        return danbi_fail(k, "with this constraint, a frame or block may have at most %zu bits",
                          ((size_t)1 << 30) / branches);
    trellis *self = k->state =
        calloc(1, sizeof *self + k->params.generators_count * branches * sizeof(float));
    if (!self)
        return danbi_fail(k, "out of memory");
    self->states = branches / 2;
    for (size_t branch = 0; branch < branches; ++branch) {
        uint32_t contents = 0;
        for (int bit = 0; bit < constraint; ++bit)
            contents = contents << 1 | (branch >> bit & 1);
        for (size_t i = 0; i < k->params.generators_count; ++i)
            self->coded[i * branches + branch] = coded_bit(k->params.generators[i], contents);
    }
    return DANBI_OK;
}

static block new_block(const kernel *k, size_t steps)
{
    const size_t states = ((const trellis *)k->state)->states, values = steps * k->params.generators_count;
    block work = {.steps = steps};
    work.costs = danbi_scratch(k, (4 * states + values) * sizeof(float) + steps * (states + 1), NULL);
    work.next_costs = work.costs + states;
    work.branches = work.next_costs + states;
    work.soft = work.branches + 2 * states;
    work.choices = (uint8_t *)(work.soft + values);
    work.bits = work.choices + steps * states;
    return work;
}

// A branch pays only for the values that contradict it. The best path's cost then stays small and exact,
// however sure a value is.
static inline void price_branches(const float *restrict coded, const float *soft, size_t generators,
                                  size_t count, float *restrict branches)
{
    for (size_t i = 0; i < generators; ++i, coded += count) {
        const float of_zero = soft[i] > 0 ? soft[i] : 0;
        const float value = soft[i];
        for (size_t branch = 0; branch < count; ++branch)
            branches[branch] = (i > 0 ? branches[branch] : 0) + (of_zero - coded[branch] * value);
    }
}

static inline void choose_paths(const float *restrict costs, const float *restrict branches, size_t states,
                                float *restrict next, uint8_t *restrict choices)
{
    for (size_t i = 0; i < states / 2; ++i) {
        for (size_t bit = 0; bit < 2; ++bit) {
            const size_t state = 2 * i + bit;
            const float low = costs[i] + branches[state];
            const float high = costs[states / 2 + i] + branches[states + state];
            next[state] = high < low ? high : low;
            choices[state] = high < low;
        }
    }
}

static inline __attribute__((always_inline)) void decode(const kernel *k, block work, size_t states)
{
    const trellis *self = k->state;
    const size_t generators = k->params.generators_count;
    for (size_t state = 0; state < states; ++state)
        work.costs[state] = work.starts_at_zero && state > 0 ? INFINITY : 0;
    for (size_t step = 0; step < work.steps; ++step) {
        price_branches(self->coded, work.soft + step * generators, generators, 2 * states, work.branches);
        choose_paths(work.costs, work.branches, states, work.next_costs, work.choices + step * states);
        float *spent = work.costs;
        work.costs = work.next_costs;
        work.next_costs = spent;
    }
    size_t state = 0;
    for (size_t each = 1; !work.ends_at_zero && each < states; ++each)
        state = work.costs[each] < work.costs[state] ? each : state;
    for (size_t step = work.steps; step-- > 0;) {
        work.bits[step] = state & 1;
        state = state / 2 + work.choices[step * states + state] * (states / 2);
    }
}

static danbi_status read_values(const kernel *k, const item *in, float *soft, size_t count)
{
    trellis *self = k->state;
#ifdef comms_viterbi_is_u8
    (void)self;
    REQUIRE_SYMBOLS(k, in, count, 1);
    for (size_t i = 0; i < count; ++i)
        soft[i] = in[i] ? 1 : -1;
#else
    // The values that the block before has seen are not counted again.
    const size_t overlap = 2 * MARGIN_PER_BIT * k->params.constraint * k->params.generators_count;
    const size_t seen = self->has_begun && k->params.frame == 0 ? smaller(overlap, count) : 0;
    (void)COPY_USABLE(soft, in, seen);
    self->unusable += COPY_USABLE(soft + seen, in + seen, count - seen);
#endif
    return DANBI_OK;
}

danbi_status comms_viterbi_fire(const kernel *k)
{
    trellis *self = k->state;
    const size_t generators = k->params.generators_count, memory = k->params.constraint - 1;
    const size_t frame = k->params.frame, margin = frame > 0 ? 0 : MARGIN_PER_BIT * k->params.constraint;
    const size_t stride = frame > 0 ? frame + memory : (size_t)k->params.block;
    const size_t wanted = (stride + 2 * margin) * generators;
    size_t count;
    danbi_keep_ticket(k->in);
    const item *in = danbi_reserve_pop_up_to(k->in, wanted, &count);
    if (!in)
        return DANBI_DONE;

    const bool is_first = !self->has_begun, is_last = count < wanted;
    const bool is_whole = danbi_run_state(k) == DANBI_RUNNING; // A stopped stream may lack its tail.
    const bool has_tail = frame > 0 || (k->params.terminated && is_last);
    const bool is_too_short = is_last && (frame > 0 || (has_tail && count < memory * generators));
    const size_t left_out = is_too_short ? count : count % generators;
    if (left_out > 0 && is_whole)
        danbi_warn(k, "the last %zu items make no whole %s, and were left out", left_out,
                   frame > 0 ? "frame" : "bit");

    block work = new_block(k, (count - left_out) / generators);
    work.starts_at_zero = frame > 0 || (k->params.terminated && is_first);
    work.ends_at_zero = frame > 0 || (has_tail && is_whole);
    if (read_values(k, in, work.soft, count - left_out) != DANBI_OK)
        return DANBI_FAILED;
    self->has_begun = true;
    danbi_commit_pop_some(k->in, is_last ? count : stride * generators);
    danbi_consume_ticket(k->in);
    if (is_too_short)
        return DANBI_OK;

    if (self->states == 64) // The commonest code gets loops of a known length.
        decode(k, work, 64);
    else
        decode(k, work, self->states);
    const size_t from = is_first ? 0 : margin, to = work.steps - (has_tail ? memory : is_last ? 0 : margin);
    danbi_keep_ticket(k->out);
    return PUSH_ALL(k->out, work.bits + from, to - from) ? DANBI_OK : DANBI_DONE;
}

danbi_status comms_viterbi_finish(const kernel *k)
{
    REPORT_UNUSABLE(k, ((trellis *)k->state)->unusable);
    free(k->state);
    return DANBI_OK;
}
