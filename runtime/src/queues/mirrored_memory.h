// Memory that is mapped twice in a row, so that a window over a ring's end is still contiguous.
#pragma once

#include <cstddef>
#include <cstdint>

namespace danbi::runtime {

class MirroredMemory {
public:
    static std::size_t rounded(std::size_t bytes); // up to whole pages

    explicit MirroredMemory(std::size_t bytes); // test mapped(); errno says why not
    ~MirroredMemory() { unmap(); }
    MirroredMemory(const MirroredMemory &) = delete;
    MirroredMemory &operator=(const MirroredMemory &) = delete;

    bool mapped() const { return mapped_; }
    std::size_t size() const { return size_; }

    // size() bytes from here on are valid. The offset may be of any size.
    char *at(std::uint64_t offset) const { return base_ + (offset - first_) % size_; }

    // Loses the contents. Offsets below this one are no longer valid.
    void start_over_at(std::uint64_t offset) { first_ = offset; }

    void unmap();

private:
    std::size_t size_;
    std::uint64_t first_ = 0;
    char *base_ = nullptr;
    bool mapped_ = false;
};

} // namespace danbi::runtime
