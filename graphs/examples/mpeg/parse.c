// Stands in for the parser of a bit stream. It checks the macroblocks of a file, or shapes noise into some.
#include "parse.gen.h"

#include "macroblock.h"

enum { MACROBLOCKS_IN_A_ROW = 22 };

// Gives a number below `limit`, from the high bits of the noise.
static int32_t below(int32_t noise, uint32_t limit)
{
    return (int32_t)(((uint32_t)noise >> 16) * limit >> 16);
}

// As in real video, levels get smaller and rarer along the zigzag.
static void make_up(const parse_kernel *k, const macroblock *noise, macroblock *restrict made,
                    uint64_t number)
{
    static const int32_t types[] = {INTRA, 0, FORWARD, FORWARD, BACKWARD, FORWARD | BACKWARD};
    const int32_t type = types[below(noise->modes.type, sizeof types / sizeof *types)];
    const bool is_by_fields = type >= FORWARD && noise->modes.starts_slice % 4 == 0;
    made->modes = (modes){.type = type | (is_by_fields ? BY_FIELDS : 0),
                          .scale_code = 1 + below(noise->modes.scale_code, 31),
                          .starts_slice = number % MACROBLOCKS_IN_A_ROW == 0};
    for (int b = 0; b < BLOCKS; ++b) {
        for (int i = 0; i < BLOCK_SIZE; ++i) {
            const int32_t bits = noise->levels[b][i], level = (bits >> 28) | 1;
            made->levels[b][i] = (bits & 255) < 128 - 3 * i ? (i < 6 ? level : level >> 2) : 0;
        }
        if (type == INTRA)
            made->levels[b][0] = below(noise->levels[b][0], 1U << k->params.dc_precision);
    }
    for (int i = 0; i < 8; ++i) {
        const int r = i / 4, s = i / 2 % 2, t = i % 2;
        made->motion.code[r][s][t] = below(noise->motion.code[r][s][t], 33) - 16;
        made->motion.residual[r][s][t] = below(noise->motion.residual[r][s][t], 1U << (k->params.f_code - 1));
    }
}

static bool lie_within(const void *words, size_t bytes, int32_t least, int32_t most)
{
    int outside = 0;
    for (size_t i = 0; i < bytes / sizeof(int32_t); ++i)
        outside += ((const int32_t *)words)[i] < least || ((const int32_t *)words)[i] > most;
    return outside == 0;
}

// Names what no bit stream could have given, or gives NULL.
static const char *find_fault(const parse_kernel *k, const macroblock *given)
{
    const int32_t type = given->modes.type;
    if (type < 0 || type >= 2 * BY_FIELDS || (type & INTRA && type != INTRA) || type == BY_FIELDS)
        return "type";
    if (given->modes.scale_code < 1 || given->modes.scale_code > 31)
        return "scale code";
    if (!lie_within(given->levels, sizeof given->levels, -2047, 2047))
        return "level";
    if (!lie_within(given->motion.code, sizeof(vectors), -16, 16))
        return "motion code";
    if (!lie_within(given->motion.residual, sizeof(vectors), 0, (1 << (k->params.f_code - 1)) - 1))
        return "motion residual";
    return NULL;
}

danbi_status parse_fire(const parse_kernel *k, size_t n)
{
    const macroblock *in = (const macroblock *)k->in;
    macroblock *out = (macroblock *)k->out;
    for (size_t i = 0; i < n; ++i) {
        if (k->params.input[0] == '\0') {
            make_up(k, &in[i], &out[i], k->first + i);
            continue;
        }
        const char *fault = find_fault(k, &in[i]);
        if (fault)
            return danbi_fail(k, "macroblock %llu has an impossible %s",
                              (unsigned long long)(k->first + i + 1), fault);
        out[i] = in[i];
    }
    return DANBI_OK;
}
