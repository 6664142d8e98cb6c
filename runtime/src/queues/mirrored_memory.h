// Memory that is mapped twice in a row, so that a window over a ring's end is still contiguous.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace danbi::runtime {

// Consecutive pages of one shared memory object.
struct Extent {
    std::size_t size = 0;
    std::shared_ptr<const int> file; // This is null unless mapping the pages again needs a descriptor.
    std::size_t offset = 0;
};

// Cuts rings from common objects. The second half of one ring and the first half of the next are then one
// mapping, which matters because Linux may allow a process only 65,530. One thread uses it at a time.
class PagePool {
public:
    PagePool() = default;
    ~PagePool() { release_rest(); }
    PagePool(const PagePool &) = delete;
    PagePool &operator=(const PagePool &) = delete;

    // Maps `size` new bytes twice in a row, for the caller to unmap. Gives null if the system refuses.
    char *take(std::size_t size, Extent &taken);

private:
    void release_rest();

    Extent rest_;
    char *next_ = nullptr; // The unused rest of the latest object is mapped here, with room for it once more.
    std::size_t taken_ = 0;
};

// A constructor that fails leaves mapped() false.
class MirroredMemory {
public:
    static std::size_t rounded(std::size_t bytes); // This rounds up to whole pages.

    // All memory that is made after this call has descriptors, through which another process can map it.
    static void share_from_now_on();

    // Gives the shared memory that is mapped at `address`, or null. The caller must keep that address valid.
    static const MirroredMemory *find_shared(const void *address);

    MirroredMemory(std::size_t bytes, PagePool &pool);
    explicit MirroredMemory(std::size_t bytes, PagePool &&pool = {}) : MirroredMemory(bytes, pool) {}

    // Maps the pages of `smaller` again, from the one that holds the offset `oldest`, and adds new ones.
    // Both then show the same bytes from that offset on, for the smaller one's size less a page.
    MirroredMemory(std::size_t bytes, const MirroredMemory &smaller, std::uint64_t oldest);

    ~MirroredMemory() { unmap(); }
    MirroredMemory(const MirroredMemory &) = delete;
    MirroredMemory &operator=(const MirroredMemory &) = delete;

    bool mapped() const { return mapped_; }
    std::size_t size() const { return size_; }
    char *start() const { return base_; }
    const std::vector<Extent> &extents() const { return extents_; } // These make up one half, in order.
    std::uint64_t shared_id() const { return shared_id_; }          // No two have the same, unlike start().

    // Returns an address from which size() bytes are valid. The offset may be of any size.
    char *at(std::uint64_t offset) const { return base_ + (offset - first_) % size_; }

    // Moves `offset` to the start of the memory. The contents are lost, and lower offsets become invalid.
    void start_over_at(std::uint64_t offset) { first_ = offset; }

    // Says that the bytes before `offset` are about to be written. A large ring then takes huge pages, where
    // the system has them, since small ones cost eight times as much to fault in and to free.
    void prepare_until(std::uint64_t offset)
    {
        if (offset - first_ > next_huge_page_)
            make_huge_pages(offset);
    }

    void unmap();

private:
    void list_if_shared();
    void make_huge_pages(std::uint64_t offset);
    bool map_pages(const MirroredMemory &smaller, std::size_t first_byte);

    std::size_t size_;
    std::uint64_t first_ = 0;
    std::uint64_t next_huge_page_ = UINT64_MAX; // This counts bytes from `base_`.
    std::uint64_t shared_id_ = 0;
    char *base_ = nullptr;
    bool mapped_ = false;
    std::vector<Extent> extents_;
};

} // namespace danbi::runtime
