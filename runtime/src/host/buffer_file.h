// Reads a buffer's file that is not raw, by running a library kernel in a small graph of its own.
#pragma once

#include "base/aligned_bytes.h"

#include <danbi/program.h>

#include <string>

namespace danbi::runtime {

struct BufferItems {
    AlignedBytes bytes;
    std::size_t count = 0;
    std::string warnings; // These are whole lines.
};

// `reader` is as for danbi_read_buffer. Throws Error.
BufferItems read_buffer_file(const danbi_program &reader, const std::string &path, std::size_t item_size);

} // namespace danbi::runtime
