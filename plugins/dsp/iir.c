// dsp.iir: a recursive filter from coefficients, from sections or from a design.
#include "dsp_iir.gen.h"

typedef dsp_iir_in_item item;

#include "frequencies.h"
#include "recursion.h"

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
    *made = recursion_of((const iir_section *)rows, count, k->params.channels);
    return DANBI_OK;
}

static danbi_status from_design(const dsp_iir_kernel *k, recursion **made)
{
    const iir_design wanted = {
        .design = k->params.design,
        .family = k->params.family,
        .rate = RATE_OF(k),
        .order = k->params.order,
        .cutoff = k->params.cutoff,
        .upper_cutoff = k->params.upper_cutoff,
        .ripple = k->params.ripple,
        .attenuation = k->params.attenuation,
        .q = k->params.q,
        .gain_db = k->params.gain_db,
    };
    iir_section sections[MOST_IIR_SECTIONS];
    design_fault fault;
    if (!design_iir(&wanted, sections, &fault))
        return danbi_fail(k, "%s", fault.text);
    *made = recursion_of(sections, iir_section_count(&wanted), k->params.channels);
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
