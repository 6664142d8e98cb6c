// A growable block of memory that starts on a cache line and shares none.
#pragma once

#include "base/waiting.h"

#include <cstring>
#include <new>
#include <utility>

namespace danbi::runtime {

inline std::uint64_t whole_lines(std::uint64_t bytes)
{
    return (bytes + cache_line - 1) / cache_line * cache_line;
}

class AlignedBytes {
public:
    AlignedBytes() = default;
    AlignedBytes(AlignedBytes &&other) noexcept
        : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0))
    {}
    AlignedBytes &operator=(AlignedBytes &&other) noexcept
    {
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
        return *this;
    }
    ~AlignedBytes() { release(); }

    char *data() const { return data_; }

    // Growing keeps the contents, and zeroes what is new.
    char *at_least(std::size_t size)
    {
        if (data_ && size <= size_)
            return data_;
        if (size > static_cast<std::size_t>(PTRDIFF_MAX))
            throw std::bad_alloc();
        size = (size / cache_line + 1) * cache_line;
        auto *larger = static_cast<char *>(operator new(size, std::align_val_t{cache_line}));
        if (data_)
            std::memcpy(larger, data_, size_);
        std::memset(larger + size_, 0, size - size_);
        release();
        size_ = size;
        return data_ = larger;
    }

private:
    void release() { operator delete(data_, std::align_val_t{cache_line}); }

    char *data_ = nullptr;
    std::size_t size_ = 0;
};

} // namespace danbi::runtime
