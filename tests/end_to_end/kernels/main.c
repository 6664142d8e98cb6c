// In the paper's style, and under the most awkward name: the difference of neighbours, plus an offset.
__parallel void main(q **in_qs, q **out_qs, rob **robs)
{
    ticket_desc ticket = {.issuer = in_qs[0], .server = out_qs[0]};
    q_accessor *pair = reserve_peek_pop(in_qs[0], 2, 1, &ticket);
    const int64_t step = *(int64_t *)get_q_element(pair, 1) - *(int64_t *)get_q_element(pair, 0);
    commit_peek_pop(pair);

    q_accessor *out = reserve_push(out_qs[0], 1, &ticket);
    *(int64_t *)get_q_element(out, 0) = step + *(int16_t *)get_rob_element(robs[0], 1);
    commit_push(out);
}
