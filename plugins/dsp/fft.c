// dsp.fft: transforms each channel of each frame.
#include "dsp_fft.gen.h"

typedef dsp_fft_out_item item;

#include "dft.h"

danbi_status dsp_fft_init(dsp_fft_kernel *k)
{
    const size_t size = k->params.size;
    k->state = dft_new(size, k->params.inverse ? 1 : -1, k->params.normalize ? 1 / (double)size : 1);
    return k->state ? DANBI_OK : danbi_fail(k, "out of memory");
}

DSP_OUTLINED void take_channel(const dsp_fft_in_item *restrict in, size_t channels, item *restrict out,
                               size_t count)
{
    for (size_t i = 0; i < count; ++i)
        out[i] = in[i * channels];
}

DSP_OUTLINED void put_channel(const item *restrict in, item *restrict out, size_t channels, size_t count)
{
    for (size_t i = 0; i < count; ++i)
        out[i * channels] = in[i];
}

danbi_status dsp_fft_fire(const dsp_fft_kernel *k, size_t n)
{
    const size_t size = k->params.size, channels = k->params.channels;
    const size_t in_shift = k->params.shift && k->params.inverse ? size / 2 : 0;
    const size_t out_shift = k->params.shift && !k->params.inverse ? size / 2 : 0;
    const bool reads_in_place = channels == 1 && in_shift == 0 && sizeof *k->in == sizeof(item);
    const bool writes_in_place = channels == 1 && out_shift == 0;
    const size_t room = reads_in_place && writes_in_place ? 0 : divide_up(size, 8) * 8;
    item *frame = danbi_scratch(k, (2 * room + dft_workspace(k->state) + 1) * sizeof(item), NULL);
    item *spectrum = frame + room, *work = spectrum + room;

    if (room == 0) {
        dft_run(k->state, (const item *)k->in, k->out, n, work);
        return DANBI_OK;
    }
    for (size_t start = 0; start < n * size * channels; start += size * channels) {
        for (size_t channel = 0; channel < channels; ++channel) {
            const dsp_fft_in_item *in = k->in + start + channel;
            item *out = k->out + start + channel;
            if (!reads_in_place) {
                take_channel(in + in_shift * channels, channels, frame, size - in_shift);
                take_channel(in, channels, frame + size - in_shift, in_shift);
            }
            dft_run(k->state, reads_in_place ? (const item *)in : frame, writes_in_place ? out : spectrum, 1,
                    work);
            if (!writes_in_place) {
                put_channel(spectrum, out + out_shift * channels, channels, size - out_shift);
                put_channel(spectrum + size - out_shift, out, channels, out_shift);
            }
        }
    }
    return DANBI_OK;
}

danbi_status dsp_fft_finish(const dsp_fft_kernel *k)
{
    dft_free(k->state);
    return DANBI_OK;
}
