// What a frequency means to a kernel whose sample_rate may be unknown, which is 0: it is then in cycles per
// item. The manifest's `frequency` keys refuse one that can only be meant in hertz.
#pragma once

#include <danbi/kernel.h>

#include <math.h>

#define SAMPLE_RATE_OF(k) ((k)->params.sample_rate > 0 ? (k)->params.sample_rate : 1)

// Gives the rate by which the kernel's frequencies and times count.
#define RATE_OF(k) ((k)->params.nominal_rate > 0 ? (k)->params.nominal_rate : SAMPLE_RATE_OF(k))
