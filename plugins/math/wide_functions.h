// For expressions of 64-bit integers. <tgmath.h> would make doubles of them, which have only 53 bits, so the
// functions whose results can be exact work in long double.
#pragma once

#include "real_arguments.h"

#undef ceil
#undef copysign
#undef fabs
#undef floor
#undef fmax
#undef fmin
#undef fmod
#undef nearbyint
#undef pow
#undef remainder
#undef rint
#undef round
#undef sqrt
#undef trunc

#define ceil(x) ceill(REAL(x))
#define floor(x) floorl(REAL(x))
#define nearbyint(x) nearbyintl(REAL(x))
#define rint(x) rintl(REAL(x))
#define round(x) roundl(REAL(x))
#define trunc(x) truncl(REAL(x))
#define copysign(x, y) copysignl(REAL(x), REAL(y))
#define fmax(x, y) fmaxl(REAL(x), REAL(y))
#define fmin(x, y) fminl(REAL(x), REAL(y))
#define fmod(x, y) fmodl(REAL(x), REAL(y))
#define remainder(x, y) remainderl(REAL(x), REAL(y))
#define fabs(x) _Generic((x) * 1.0L, long double: fabsl, default: cabsl)((x) * 1.0L)

// A float result gains nothing from the further bits, and would be rounded twice.
#define VERSION(name, of_complex, x)                                                                         \
    _Generic(+(x),                                                                                           \
        int64_t: __builtin_choose_expr(IS_INTEGER(result), name##l, name),                                   \
        uint64_t: __builtin_choose_expr(IS_INTEGER(result), name##l, name),                                  \
        long double: name##l,                                                                                \
        float _Complex: (of_complex),                                                                        \
        double _Complex: (of_complex),                                                                       \
        long double _Complex: of_complex##l,                                                                 \
        default: (name))
#define sqrt(x) VERSION(sqrt, csqrt, x)(x)
#define pow(x, y) VERSION(pow, cpow, (x) + (y))(x, y)
