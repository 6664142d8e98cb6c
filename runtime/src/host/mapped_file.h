// Maps the files behind read-only buffers into memory.
#pragma once

#include <string>

namespace danbi::runtime {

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
