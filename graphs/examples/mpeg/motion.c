// Decodes the motion vectors of each macroblock, in half pixels. A vector is sent as its difference from the
// one before, so this kernel has state. Vectors that a macroblock does not use are 0.
#include "motion.gen.h"

#include "macroblock.h"

#include <stdlib.h>
#include <string.h>

// The sum wraps round, so that a small difference also leads from one end of the range to the other.
static int32_t add_difference(int32_t predicted, int32_t code, int32_t residual, int32_t step)
{
    const int32_t size = code == 0 ? 0 : (abs(code) - 1) * step + residual + 1;
    const int32_t sum = predicted + (code < 0 ? -size : size);
    return sum < -16 * step ? sum + 32 * step : sum >= 16 * step ? sum - 32 * step : sum;
}

static void decode(vectors decoded, vectors predictors, const motion_codes *given, int32_t type, int32_t step)
{
    const bool is_by_fields = type & BY_FIELDS;
    for (int way = 0; way < 2; ++way) {
        if (!(type & (way == 0 ? FORWARD : BACKWARD)))
            continue;
        for (int field = 0; field < (is_by_fields ? 2 : 1); ++field) {
            for (int axis = 0; axis < 2; ++axis) {
                // Predictors count the lines of a frame, and a field has only half as many.
                const int halving = is_by_fields && axis == 1;
                decoded[field][way][axis] =
                    add_difference(predictors[field][way][axis] >> halving, given->code[field][way][axis],
                                   given->residual[field][way][axis], step);
                predictors[field][way][axis] = decoded[field][way][axis] * (1 + halving);
            }
        }
        if (!is_by_fields)
            memcpy(predictors[1][way], predictors[0][way], sizeof predictors[0][way]);
    }
}

danbi_status motion_fire(const motion_kernel *k, size_t n)
{
    vectors *predictors = danbi_scratch(k, sizeof(vectors), NULL), *out = (vectors *)k->out;
    memset(out, 0, n * sizeof *out);
    for (size_t i = 0; i < n; ++i) {
        const modes mode = ((const modes *)k->modes)[i];
        if (mode.starts_slice || !(mode.type & (FORWARD | BACKWARD)))
            memset(predictors, 0, sizeof *predictors);
        decode(out[i], *predictors, (const motion_codes *)k->codes + i, mode.type,
               1 << (k->params.f_code - 1));
    }
    return DANBI_OK;
}
