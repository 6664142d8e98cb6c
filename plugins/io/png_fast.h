// The quick way to compress a PNG file's pixels: rows with no filter, through libdeflate's first level.
// libpng would spend most of its time on choosing filters and in zlib.
#pragma once

#include "../common/streams.h"

#include <libdeflate.h>
#include <png.h>
#include <stdlib.h>

// Writes all that follows the header. `memory` gets a block that the caller frees, since libpng may jump
// away.
static inline void io_write_png_rows_fast(png_structp png, const char *rows, size_t row_size, size_t height,
                                          uint8_t **memory)
{
    enum { CHUNK_BYTES = 1 << 20 };
    const size_t size = (row_size + 1) * height, room = libdeflate_zlib_compress_bound(NULL, size);
    uint8_t *plain = *memory = malloc(size + room);
    struct libdeflate_compressor *compressor = plain ? libdeflate_alloc_compressor(1) : NULL;
    if (!compressor)
        png_error(png, "out of memory");
    for (size_t row = 0; row < height; ++row) {
        plain[row * (row_size + 1)] = PNG_FILTER_VALUE_NONE;
        memcpy(plain + row * (row_size + 1) + 1, rows + row * row_size, row_size);
    }
    const size_t packed = libdeflate_zlib_compress(compressor, plain, size, plain + size, room);
    libdeflate_free_compressor(compressor);
    for (size_t done = 0; done < packed; done += CHUNK_BYTES)
        png_write_chunk(png, (png_const_bytep) "IDAT", plain + size + done,
                        smaller(CHUNK_BYTES, packed - done));
    png_write_chunk(png, (png_const_bytep) "IEND", NULL, 0);
}
