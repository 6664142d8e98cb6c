// comms.pack: gathers bits into symbols or bytes. It is dynamic so that it sees a tail that makes no whole
// one.
#include "comms_pack.gen.h"

#include "../common/streams.h"
#include "symbols.h"

FOR_ANY_BITS void pack(const uint8_t *restrict in, uint8_t *restrict out, size_t n, bool is_lsb_first,
                       size_t bits)
{
    for (size_t i = 0; i < n; ++i) {
        uint8_t symbol = 0;
        for (size_t bit = 0; bit < bits; ++bit)
            symbol |= -in[i * bits + bit] & (uint8_t)(1 << (is_lsb_first ? bit : bits - 1 - bit));
        out[i] = symbol;
    }
}

danbi_status comms_pack_fire(const comms_pack_kernel *k)
{
    const size_t bits = k->params.bits;
    size_t count;
    danbi_keep_ticket(k->in);
    const uint8_t *in = danbi_reserve_pop_available(k->in, items_per_call(1), &count);
    if (in && count < bits) {
        danbi_commit_pop_some(k->in, 0);
        in = danbi_reserve_pop_up_to(k->in, bits, &count);
    }
    if (!in)
        return DANBI_DONE;
    REQUIRE_SYMBOLS(k, in, count, 1);

    const bool is_tail = count < bits;
    const size_t n = is_tail ? k->params.pad : count / bits;
    uint8_t padded[8] = {0}, *out = danbi_scratch(k, n + 1, NULL);
    if (is_tail)
        in = memcpy(padded, in, count);
    if (n == 0 && danbi_run_state(k) == DANBI_RUNNING)
        danbi_warn(k, "the last %zu bits make no whole item of %zu, and were left out; pad = true keeps them",
                   count, bits);
    WITH_BITS(bits, pack, in, out, n, strcmp(k->params.order, "lsb") == 0);
    danbi_commit_pop_some(k->in, is_tail ? count : n * bits);
    danbi_consume_ticket(k->in);
    danbi_keep_ticket(k->out);
    return PUSH_ALL(k->out, out, n) ? DANBI_OK : DANBI_DONE;
}
