// comms.equalise: a normalised LMS filter, with a carrier loop behind it so that the taps need not turn.
// While the decisions cannot be trusted, the constant modulus rule gives the error.
#include "comms_equalise.gen.h"

#include "carrier.h"

typedef comms_equalise_in_item item;

enum { MOST_TAPS = 1024 }; // The manifest has the same figure.

typedef struct {
    constellation constellation;
    carrier carrier;
    float modulus; // the energy that the blind rule aims at
    bool is_line;  // All points are real.
    double power;
    float gain; // brings the input to the constellation's level, and stays while decisions guide the taps
    uint64_t unusable;
    point taps[MOST_TAPS]; // The first meets the oldest sample.
} equaliser;

danbi_status comms_equalise_change(const comms_equalise_kernel *k, const comms_equalise_kernel *old)
{
    equaliser *self = old->state;
    loop_tune(&self->carrier.filter, k->params.bandwidth, M_SQRT1_2, k->params.bandwidth > 0 ? 0.05 : 0);
    return DANBI_OK;
}

danbi_status comms_equalise_init(comms_equalise_kernel *k)
{
    if (k->params.length < k->params.samples_per_symbol)
        return danbi_fail(k, "length must be at least samples_per_symbol");
    equaliser *self = START_WITH_CONSTELLATION(k, equaliser, item, true);
    const constellation *shape = &self->constellation;
    carrier_init(&self->carrier, shape, IS_COMPLEX(item));
    self->is_line = true;
    for (size_t i = 0; i < shape->count; ++i) {
        self->modulus +=
            energy(shape->points[i]) / self->carrier.power * energy(shape->points[i]) / (float)shape->count;
        self->is_line &= __imag__ shape->points[i] == 0;
    }
    self->taps[k->params.length / 2] = 1;
    return comms_equalise_change(k, k);
}

// Two real symbols at a right angle have a steadier modulus than one, so the rule alone would mix them. With
// real points it therefore sees only the real part, and the imaginary one is all error.
static point blind_error(const equaliser *self, point symbol)
{
    const point seen = self->is_line ? __real__ symbol : symbol;
    return seen * (float)limited((self->modulus - energy(seen)) / self->carrier.power, 2) + (seen - symbol);
}

static point equalise(const comms_equalise_kernel *k, equaliser *self, const item *window)
{
    const size_t length = k->params.length;
    const float power = self->carrier.power;
    point sum = 0;
    float held = 0;
    for (size_t i = 0; i < length; ++i) {
        sum += product(self->taps[i], window[i]);
        held += energy(window[i]);
    }
    const bool is_locked = carrier_is_locked(&self->carrier);
    self->power = follow_power(self->power, held / (float)length);
    if (!is_locked)
        self->gain = (float)sqrt(power * per_power(self->power));

    const point tone = phasor(self->carrier.phase), symbol = turned_back(sum * self->gain, tone);
    if (!is_usable(symbol)) // A spike in a faint signal can overflow.
        return 0;
    const point decided = self->constellation.points[nearest_symbol(&self->constellation, symbol)];
    point error = is_locked || !k->params.blind ? decided - symbol : blind_error(self, symbol);
    if (energy(error) > 4 * power)
        error *= sqrtf(4 * power / energy(error));
    const double scaled = (double)held * self->gain * self->gain, usual = (double)length * power;
    const point step =
        product(error, tone) * (float)(k->params.step * self->gain / (scaled > usual ? scaled : usual));
    for (size_t i = 0; i < length; ++i)
        self->taps[i] += turned_back(step, window[i]);
    carrier_advance(&self->carrier, symbol, decided);
    return symbol;
}

danbi_status comms_equalise_fire(const comms_equalise_kernel *k, size_t n)
{
    equaliser *self = k->state;
    const size_t stride = k->params.samples_per_symbol, overlap = k->params.length - stride;
    item *samples = danbi_scratch(k, (n * stride + overlap) * sizeof(item), NULL);
    const size_t seen_before = COPY_USABLE(samples, k->in, overlap);
    self->unusable += k->first == 0 ? seen_before : 0;
    self->unusable += COPY_USABLE(samples + overlap, k->in + overlap, n * stride);
    for (size_t i = 0; i < n; ++i)
        k->out[i] = (item)equalise(k, self, samples + i * stride);
    return DANBI_OK;
}

danbi_status comms_equalise_finish(const comms_equalise_kernel *k)
{
    REPORT_UNUSABLE(k, ((equaliser *)k->state)->unusable);
    free(k->state);
    return DANBI_OK;
}
