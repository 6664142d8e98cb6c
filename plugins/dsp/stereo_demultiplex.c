// dsp.stereo_demultiplex: filters the sum, the difference's band and the pilot out of one window. The square
// of the pilot's phasor brings the difference down to 0 Hz, so there is no loop, and firings need no order.
#include "dsp_stereo_demultiplex.gen.h"

typedef dsp_stereo_demultiplex_in_item item;

#include "stereo.h"

// The pilot's filter is flat this far to each side, for a receiver whose clock is off.
enum { PILOT_SLACK_HZ = 50, PILOT_TRANSITION_HZ = SOUND_TRANSITION_HZ / 4 };

// The pilot's filter fills the window, and the two for the sound take the quarter in its middle.
static bool add_bands(const dsp_stereo_demultiplex_kernel *k, band_filters *filters, design_fault *fault)
{
    const double rate = k->params.sample_rate, least_rate = 2 * SOUND_HZ + SOUND_TRANSITION_HZ;
    const size_t window = k->rates.in.peek, decimation = k->params.decimation, reach = window / 8;
    if (!check_multiplex_rate(rate, fault))
        return false;
    if (rate / (double)decimation < least_rate)
        return refuse(fault, "a decimation of %zu leaves %g frames a second, but the sound needs %g",
                      decimation, rate / (double)decimation, least_rate);
    const filter_shape whole = {1, decimation, window - 1}, middle = {1, decimation, window / 2 + reach};
    const fir_design sound = sound_lowpass(rate, 2 * reach + 1);
    const fir_design pilot = lowpass_design(rate, window, PILOT_SLACK_HZ + PILOT_TRANSITION_HZ / 2.0,
                                            PILOT_TRANSITION_HZ, BAND_ATTENUATION);
    return add_band(filters, middle, sound, 0, fault) &&
           add_band(filters, middle, sound, 2 * PILOT_HZ, fault) &&
           add_band(filters, whole, pilot, PILOT_HZ, fault);
}

DEFINE_BAND_HOOKS(dsp_stereo_demultiplex)

danbi_status dsp_stereo_demultiplex_fire(const dsp_stereo_demultiplex_kernel *k, size_t n)
{
    const item *sums = RUN_BAND_FILTERS(k, n);
    const item *band_re = sums + n, *band_im = sums + 2 * n, *pilot_re = sums + 3 * n,
               *pilot_im = sums + 4 * n;
    for (size_t i = 0; i < n; ++i) {
        // A pilot sin(t) gives -i e^(it), and a difference d sin(2t) gives -i d e^(2it). So the band times
        // the pilot's conjugate square is i d, times the pilot's power.
        const double re = pilot_re[i], im = pilot_im[i], power = re * re + im * im;
        const double turned = band_im[i] * (re * re - im * im) - band_re[i] * 2 * re * im;
        const double presence = 2 * sqrt(power) / k->params.threshold - 1;
        const double difference =
            presence > 0 ? k->params.separation * fmin(presence, 1) * turned / power : 0;
        k->out[2 * i] = (item)((sums[i] + difference) / SOUND_SHARE);
        k->out[2 * i + 1] = (item)((sums[i] - difference) / SOUND_SHARE);
    }
    return DANBI_OK;
}
