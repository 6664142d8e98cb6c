// One stage of the sorting network: orders each pair of keys that lie `distance` apart. Runs of `span` keys
// go up and down in turn, so that two of them make a bitonic run for the next stages.
#include "exchange.gen.h"

enum { group = 8 };

danbi_status exchange_fire(const exchange_kernel *k, size_t n)
{
    size_t partner[group];
    bool keeps_lesser[group];
    for (size_t i = 0; i < group; ++i) {
        partner[i] = (i ^ k->params.distance) % group;
        keeps_lesser[i] = (i < partner[i]) == ((i & k->params.span) == 0);
    }
    for (size_t start = 0; start < n * group; start += group) {
        for (size_t i = 0; i < group; ++i) {
            const int32_t own = k->in[start + i], other = k->in[start + partner[i]];
            k->out[start + i] = (own < other) == keeps_lesser[i] ? own : other;
        }
    }
    return DANBI_OK;
}
