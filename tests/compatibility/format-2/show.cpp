// A block kernel in C++.
#include "show.gen.h"

#include <cstdio>
#include <span>

int offset();

danbi_status show_fire(const show_kernel *k, size_t n)
{
    for (const int32_t item : std::span(k->in, n))
        std::printf("%d\n", item + offset());
    return DANBI_OK;
}
