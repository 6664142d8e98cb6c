// Fills in each design's fields from the parameters of the same names.
#include "app/services/filter_designs/designs.h"

#include "plugins/dsp/design/fir_design.h"
#include "plugins/dsp/design/iir_design.h"

_Static_assert((int)most_filter_sections == (int)MOST_IIR_SECTIONS, "the caller's room must suffice");

#define NUMBER(name) request->number(request->context, #name)
#define TEXT(name) request->text(request->context, #name)

bool design_filter_taps(const filter_request *request, double *taps, size_t length)
{
    const fir_design design = {
        .design = TEXT(design),
        .rate = request->rate,
        .length = length,
        .middle = NUMBER(middle),
        .cutoff = NUMBER(cutoff),
        .upper_cutoff = NUMBER(upper_cutoff),
        .transition = NUMBER(transition),
        .attenuation = NUMBER(attenuation),
        .pass_edge = NUMBER(pass_edge),
        .stop_edge = NUMBER(stop_edge),
        .upper_pass_edge = NUMBER(upper_pass_edge),
        .upper_stop_edge = NUMBER(upper_stop_edge),
        .window = TEXT(window),
        .beta = NUMBER(beta),
        .symbol_rate = NUMBER(symbol_rate),
        .rolloff = NUMBER(rolloff),
        .normalize = NUMBER(normalize) != 0,
    };
    design_fault fault;
    if (design_fir(&design, taps, &fault))
        return true;
    request->refuse(request->context, fault.text);
    return false;
}

static size_t sections_of(const char *kernel, const filter_request *request, iir_section *sections,
                          design_fault *fault)
{
    if (strcmp(kernel, "dc_block") == 0)
        return design_dc_block(NUMBER(cutoff), request->rate, sections, fault);
    if (strcmp(kernel, "deemphasis") == 0)
        return design_deemphasis(NUMBER(time_constant), NUMBER(inverse) != 0, request->rate, sections, fault);
    const iir_design design = {
        .design = TEXT(design),
        .family = TEXT(family),
        .rate = request->rate,
        .order = (size_t)NUMBER(order),
        .cutoff = NUMBER(cutoff),
        .upper_cutoff = NUMBER(upper_cutoff),
        .ripple = NUMBER(ripple),
        .attenuation = NUMBER(attenuation),
        .q = NUMBER(q),
        .gain_db = NUMBER(gain_db),
    };
    return design_iir(&design, sections, fault) ? iir_section_count(&design) : 0;
}

size_t design_filter_sections(const char *kernel, const filter_request *request, double *rows)
{
    iir_section sections[MOST_IIR_SECTIONS];
    design_fault fault;
    const size_t count = sections_of(kernel, request, sections, &fault);
    if (count == 0)
        request->refuse(request->context, fault.text);
    memcpy(rows, sections, count * sizeof *sections);
    return count;
}
