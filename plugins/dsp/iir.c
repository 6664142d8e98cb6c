// dsp.iir: a recursive filter from coefficients, from sections or from a design.
#include "dsp_iir.gen.h"

typedef dsp_iir_in_item item;

#include "butterworth.h"
#include "frequencies.h"
#include "recursion.h"

static void set_filter(recursion *self, size_t index, const double *b, size_t b_count, const double *a,
                       size_t a_count)
{
    for (size_t i = 0; i < b_count; ++i)
        self->b[index * (self->order + 1) + i] = b[i] / a[0];
    for (size_t i = 0; i < a_count; ++i)
        self->a[index * (self->order + 1) + i] = a[i] / a[0];
}

static danbi_status from_coefficients(const dsp_iir_kernel *k, recursion **made)
{
    const size_t b_count = k->params.b_count, a_count = k->params.a_count;
    if (b_count == 0 || a_count == 0 || k->params.a[0] == 0)
        return danbi_fail(k, "b and a each need a coefficient, and the first of a cannot be 0");
    const size_t longer = b_count > a_count ? b_count : a_count;
    *made = recursion_new(1, longer > 3 ? longer - 1 : 2, k->params.channels);
    if (*made)
        set_filter(*made, 0, k->params.b, b_count, k->params.a, a_count);
    return DANBI_OK;
}

static danbi_status from_sections(const dsp_iir_kernel *k, recursion **made)
{
    const double *rows = k->params.sections;
    const size_t count = k->params.sections_count / 6;
    if (k->params.sections_count % 6 != 0)
        return danbi_fail(k, "sections has %zu numbers, but each section takes 6", k->params.sections_count);
    for (size_t i = 0; i < count; ++i)
        if (rows[6 * i + 3] == 0)
            return danbi_fail(k, "a0, the fourth number of section %zu, cannot be 0", i + 1);
    *made = recursion_new(count, 2, k->params.channels);
    for (size_t i = 0; *made && i < count; ++i)
        set_filter(*made, i, rows + 6 * i, 3, rows + 6 * i + 3, 3);
    return DANBI_OK;
}

static danbi_status from_design(const dsp_iir_kernel *k, recursion **made)
{
    const double rate = RATE_OF(k), cutoff = k->params.cutoff, upper = k->params.upper_cutoff;
    const butterworth kind = butterworth_of(k->params.design, k->params.order, cutoff / rate, upper / rate);
    if (CHECK_EDGE(k, cutoff, 0, "0") != DANBI_OK ||
        (kind.is_band && CHECK_EDGE(k, upper_cutoff, cutoff, "cutoff") != DANBI_OK))
        return DANBI_FAILED;
    recursion *self = *made = recursion_new(butterworth_sections(&kind), 2, k->params.channels);
    if (self)
        design_butterworth(&kind, self->b, self->a);
    return DANBI_OK;
}

static danbi_status design(const dsp_iir_kernel *k, recursion **made)
{
    const bool has_coefficients = k->params.b_count + k->params.a_count > 0;
    const bool has_sections = k->params.sections_count > 0;
    const bool has_design = strcmp(k->params.design, "none") != 0;
    if (has_coefficients + has_sections + has_design != 1)
        return danbi_fail(k, "set exactly one of these: b and a, sections, or design");
    return has_design     ? from_design(k, made)
           : has_sections ? from_sections(k, made)
                          : from_coefficients(k, made);
}

DEFINE_RECURSIVE_KERNEL(dsp_iir)
