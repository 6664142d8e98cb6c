// The files behind read-only buffers. A raw one is mapped into memory. Any other is read by running a library
// kernel in a small graph of its own.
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

class MappedFile {
public:
    // Throws Error, in which `contents` names the file.
    explicit MappedFile(const std::string &path, const char *contents = "the buffer file");
    ~MappedFile();
    MappedFile(const MappedFile &) = delete;
    MappedFile &operator=(const MappedFile &) = delete;

    const void *data() const { return data_ ? data_ : ""; }
    std::size_t size() const { return size_; }

private:
    char *data_ = nullptr;
    std::size_t size_ = 0;
};

std::string program_path();
std::string program_folder();

} // namespace danbi::runtime
