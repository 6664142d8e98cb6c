// The windows that filter designs and dsp.window choose by name.
#pragma once

#include <math.h>
#include <string.h>

// The modified Bessel function I0, from its power series.
static inline double bessel_i0(double x)
{
    double sum = 1;
    double term = 1;
    for (int i = 1; term > 1e-17 * sum; ++i) {
        term *= x * x / (4.0 * i * i);
        sum += term;
    }
    return sum;
}

// Weight `i` of a window whose two ends are 0 and `span`.
static inline double window_weight(const char *name, double beta, size_t i, size_t span)
{
    static const struct {
        const char *name;
        double terms[5];
    } cosine_sums[] = {
        {"hann", {0.5, -0.5}},
        {"hamming", {0.54, -0.46}},
        {"blackman", {0.42, -0.5, 0.08}},
        {"blackman_harris", {0.35875, -0.48829, 0.14128, -0.01168}},
        {"flat_top", {0.21557895, -0.41663158, 0.277263158, -0.083578947, 0.006947368}},
    };
    if (span == 0)
        return 1;
    const double place = (double)i / (double)span;
    if (strcmp(name, "bartlett") == 0)
        return 1 - fabs(2 * place - 1);
    if (strcmp(name, "kaiser") == 0)
        return bessel_i0(2 * beta * sqrt(place * (1 - place))) / bessel_i0(beta);
    for (size_t each = 0; each < sizeof cosine_sums / sizeof *cosine_sums; ++each) {
        if (strcmp(name, cosine_sums[each].name) != 0)
            continue;
        double weight = 0;
        for (int term = 0; term < 5; ++term)
            weight += cosine_sums[each].terms[term] * cos(2 * M_PI * term * place);
        return weight;
    }
    return 1; // rectangular
}
