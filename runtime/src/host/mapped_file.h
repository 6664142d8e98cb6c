// The files behind read-only buffers.
#pragma once

#include <string>

namespace danbi::runtime {

class MappedFile {
public:
    explicit MappedFile(const std::string &path, const char *contents = "the buffer file"); // throws Error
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
