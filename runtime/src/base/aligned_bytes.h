// Growable blocks of memory that start on a cache line and share none.
#pragma once

#include "base/waiting.h"

#include <cstring>
#include <memory>
#include <new>
#include <utility>

namespace danbi::runtime {

inline std::uint64_t whole_lines(std::uint64_t bytes)
{
    return (bytes + cache_line - 1) / cache_line * cache_line;
}

struct FreeLines {
    void operator()(char *memory) const { operator delete(memory, std::align_val_t{cache_line}); }
};
using Lines = std::unique_ptr<char, FreeLines>;

// Allocates the whole lines that hold more than `size` bytes, and sets `size` to their length.
inline Lines allocate_lines(std::size_t &size)
{
    if (size > static_cast<std::size_t>(PTRDIFF_MAX))
        throw std::bad_alloc();
    size = (size / cache_line + 1) * cache_line;
    return Lines(static_cast<char *>(operator new(size, std::align_val_t{cache_line})));
}

class AlignedBytes {
public:
    char *data() const { return data_.get(); }

    // Growing keeps the contents, and zeroes what is new.
    char *at_least(std::size_t size)
    {
        if (data_ && size <= size_)
            return data();
        Lines larger = allocate_lines(size);
        const std::size_t kept = data_ ? size_ : 0;
        if (data_)
            std::memcpy(larger.get(), data(), kept);
        std::memset(larger.get() + kept, 0, size - kept);
        size_ = size;
        data_ = std::move(larger);
        return data();
    }

private:
    Lines data_;
    std::size_t size_ = 0;
};

} // namespace danbi::runtime
