// The type in which many items are summed.
#pragma once

#include "../common/number.h"

// NOLINTBEGIN(bugprone-macro-parentheses): `T` is a type
#define WIDE(T)                                                                                              \
    __typeof__(_Generic((T)0,                                                                                \
                   float: 0.0,                                                                               \
                   double: 0.0,                                                                              \
                   float _Complex: (double _Complex)0,                                                       \
                   double _Complex: (double _Complex)0,                                                      \
                   default: (uint64_t)0))
// NOLINTEND(bugprone-macro-parentheses)
