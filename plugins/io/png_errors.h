// libpng reports a fault by a long jump. These keep its message, and drop its warnings, which are about
// chunks that no kernel uses.
#pragma once

#include <png.h>
#include <stdio.h>

typedef struct io_png_fault {
    char text[128];
} io_png_fault;

static inline void io_on_png_error(png_structp png, png_const_charp message)
{
    io_png_fault *fault = png_get_error_ptr(png);
    snprintf(fault->text, sizeof fault->text, "%s", message);
    png_longjmp(png, 1);
}

static inline void io_on_png_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}
