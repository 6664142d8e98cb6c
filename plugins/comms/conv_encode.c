// comms.conv_encode: the register holds the latest inputs, so each call fills it from its window.
#include "comms_conv_encode.gen.h"

#include "convolutional.h"

danbi_status comms_conv_encode_init(comms_conv_encode_kernel *k)
{
    return CHECK_CODE(k);
}

// Shifts `count` bits in and then `zeros`, and gives the coded bits of all but the first `silent` steps.
static void encode(const comms_conv_encode_kernel *k, const uint8_t *in, size_t count, size_t zeros,
                   size_t silent, uint8_t *restrict out)
{
    uint32_t contents = 0;
    for (size_t i = 0; i < count + zeros; ++i) {
        contents = contents >> 1 | (i < count ? in[i] : 0) << (k->params.constraint - 1);
        for (size_t j = 0; i >= silent && j < k->params.generators_count; ++j)
            *out++ = coded_bit(k->params.generators[j], contents);
    }
}

danbi_status comms_conv_encode_fire(const comms_conv_encode_kernel *k, size_t n)
{
    const size_t frame = k->params.frame, memory = k->params.constraint - 1;
    REQUIRE_SYMBOLS(k, k->in, frame > 0 ? n * frame : n + memory, 1);
    if (frame == 0)
        encode(k, k->in, n + memory, 0, memory, k->out);
    for (size_t i = 0; frame > 0 && i < n; ++i)
        encode(k, k->in + i * frame, frame, memory, 0, k->out + i * k->rates.out.push);
    return DANBI_OK;
}
