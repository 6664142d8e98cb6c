// This header adapts <danbi/kernel.h> to C++. Kernels get it through their generated FUNCTION.gen.h. It is C
// too, since the wiring and a graph's C files include the same generated headers.
#ifndef DANBI_CPP_H
#define DANBI_CPP_H

#include <danbi/kernel.h>

// Both languages lay a complex number out as its real part and then its imaginary part.
#ifdef __cplusplus
extern "C++" { // A kernel may include its header in an extern "C" block.
#include <complex>

typedef std::complex<float> danbi_cf32;
typedef std::complex<double> danbi_cf64;

// C++ cannot take the address of a temporary, so danbi_describe(k, out, {.sample_rate = 48000}) works
// instead.
inline danbi_status danbi_firing_describe(danbi_firing *firing, size_t field, const danbi_signal &signal)
{
    return danbi_firing_describe(firing, field, &signal);
}
}
#else
typedef float _Complex danbi_cf32;
typedef double _Complex danbi_cf64;
#endif

DANBI_DECLARE_PORTS(danbi_cf32, danbi_cf32);
DANBI_DECLARE_PORTS(danbi_cf64, danbi_cf64);

#endif
