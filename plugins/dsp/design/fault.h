// How a design says why it cannot be made. The headers of this folder include nothing of DANBI's, so that the
// editor plots a filter with the same code that the kernels run.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

// Marks a function that is not worth the time that inlining and vectorising it would take to compile.
#define DESIGN_FUNCTION static __attribute__((cold, noinline, unused))

typedef struct {
    char text[200];
} design_fault;

// Always gives false.
__attribute__((format(printf, 2, 3))) DESIGN_FUNCTION bool refuse(design_fault *fault, const char *format,
                                                                  ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault->text, sizeof fault->text, format, arguments);
    va_end(arguments);
    return false;
}
