// A kernel in the paper's style: adds two offsets to a pair, and swaps it.
__parallel void shift(q **in_qs, q **out_qs, rob **robs)
{
    const ticket_desc issuing = {in_qs[0], NULL}, serving = {NULL, out_qs[0]};
    q_accessor *in = reserve_peek_pop(in_qs[0], 2, 2, &issuing);
    q_accessor *out = reserve_push(out_qs[0], 2, &serving);
    for (size_t i = 0; i < 2; ++i)
        *(int64_t *)get_q_element(out, 1 - i) =
            *(int64_t *)get_q_element(in, i) + *(int64_t *)get_rob_element(robs[0], i);
    commit_push(out);
    commit_peek_pop(in);
    consume_ticket(&serving);
}
