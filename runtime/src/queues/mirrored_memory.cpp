#include "queues/mirrored_memory.h"

#include "base/waiting.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <map>

namespace danbi::runtime {

namespace {

constexpr int read_write = PROT_READ | PROT_WRITE;
constexpr int anonymous = MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE;

constexpr std::size_t huge_page = std::size_t{2} << 20;
constexpr std::size_t largest_common_object = std::size_t{16} << 20;

std::atomic<bool> is_memory_shared{false};

struct SharedMemories {
    Lock lock;
    std::map<const char *, const MirroredMemory *> by_end;
    std::uint64_t last_id = 0;
};

// The list is never destroyed, since a library's run may outlast the static objects.
SharedMemories &shared_memories()
{
    static auto *const memories = new SharedMemories;
    return *memories;
}

// Fails unless `spare` bytes of address space are left afterwards. A large range starts on a huge page.
char *reserve_addresses(std::size_t size, std::size_t spare = 0)
{
    const std::size_t alignment = size > 2 * largest_common_object ? huge_page : 1;
    std::size_t left = size + std::max(spare, alignment > 1 ? huge_page : 0);
    void *const room = mmap(nullptr, left, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (room == MAP_FAILED)
        return nullptr;
    void *aligned = room;
    auto *const start = static_cast<char *>(std::align(alignment, size, aligned, left));
    if (start != room)
        munmap(room, start - static_cast<char *>(room));
    if (left > size)
        munmap(start + size, left - size);
    return start;
}

// Valgrind and emulators cannot duplicate a mapping.
bool can_duplicate_mappings()
{
    static const bool can = [] {
        const std::size_t page = MirroredMemory::rounded(1);
        auto *pages = static_cast<char *>(mmap(nullptr, 2 * page, read_write, anonymous, -1, 0));
        const bool worked = mremap(pages, 0, page, MREMAP_MAYMOVE | MREMAP_FIXED, pages + page) != MAP_FAILED;
        munmap(pages, 2 * page);
        return worked;
    }();
    return can;
}

// Maps at `to` the extent that is mapped at `from`.
bool map_again(const Extent &extent, char *from, char *to)
{
    return (extent.file ? mmap(to, extent.size, read_write, MAP_SHARED | MAP_FIXED, *extent.file,
                               static_cast<off_t>(extent.offset))
                        : mremap(from, 0, extent.size, MREMAP_MAYMOVE | MREMAP_FIXED, to)) != MAP_FAILED;
}

// Anonymous memory is preferred: it needs no descriptor, and the limit on file sizes does not apply to it.
bool map_new_object(Extent &extent, char *to)
{
    if (!is_memory_shared.load() && can_duplicate_mappings())
        return mmap(to, extent.size, read_write, anonymous | MAP_FIXED, -1, 0) != MAP_FAILED;
    const int file = memfd_create("danbi-queue", MFD_CLOEXEC);
    if (file < 0)
        return false;
    extent.file = std::shared_ptr<const int>(new int(file), [](const int *descriptor) {
        close(*descriptor);
        delete descriptor;
    });
    return ftruncate(file, static_cast<off_t>(extent.size)) == 0 && map_again(extent, nullptr, to);
}

} // namespace

char *PagePool::take(std::size_t size, Extent &taken)
{
    if (size > rest_.size) {
        release_rest();
        rest_ = {std::max(size, std::min(taken_, largest_common_object))};
        next_ = reserve_addresses(2 * rest_.size);
        if (!next_ || !map_new_object(rest_, next_)) {
            release_rest();
            return nullptr;
        }
    }
    // Mapping all the rest again gives this ring its second half, and later rings their first.
    char *const ring = next_;
    if (!map_again(rest_, ring, ring + size)) {
        release_rest();
        return nullptr;
    }
    taken = {size, rest_.file, rest_.offset};
    rest_.size -= size;
    rest_.offset += size;
    next_ += 2 * size;
    taken_ += size;
    return ring;
}

void PagePool::release_rest()
{
    if (next_ && rest_.size > 0)
        munmap(next_, 2 * rest_.size);
    rest_ = {};
}

std::size_t MirroredMemory::rounded(std::size_t bytes)
{
    static const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    return std::max<std::size_t>((bytes + page - 1) / page, 1) * page;
}

void MirroredMemory::share_from_now_on()
{
    is_memory_shared.store(true);
}

const MirroredMemory *MirroredMemory::find_shared(const void *address)
{
    SharedMemories &memories = shared_memories();
    const LockGuard hold(memories.lock);
    const auto found = memories.by_end.upper_bound(static_cast<const char *>(address));
    return found != memories.by_end.end() && found->second->base_ <= address ? found->second : nullptr;
}

void MirroredMemory::list_if_shared()
{
    if (!mapped_ || !is_memory_shared.load() ||
        !std::ranges::all_of(extents_, [](const Extent &extent) { return extent.file != nullptr; }))
        return;
    SharedMemories &memories = shared_memories();
    const LockGuard hold(memories.lock);
    shared_id_ = ++memories.last_id;
    memories.by_end[base_ + 2 * size_] = this;
}

MirroredMemory::MirroredMemory(std::size_t bytes, PagePool &pool) : size_(rounded(bytes)), extents_(1)
{
    base_ = pool.take(size_, extents_[0]);
    mapped_ = base_ != nullptr;
    // A queue that carries only a few items keeps to small pages.
    if (size_ > largest_common_object)
        next_huge_page_ = 2 * huge_page;
    list_if_shared();
}

void MirroredMemory::make_huge_pages(std::uint64_t offset)
{
    // Older C libraries lack the names MADV_POPULATE_WRITE and MADV_COLLAPSE. Collapsing needs a page to
    // start from.
    constexpr int populate = 23, collapse = 25;
    while (offset - first_ > next_huge_page_) {
        char *const page = base_ + next_huge_page_;
        const bool is_made = next_huge_page_ + huge_page <= size_ &&
                             madvise(page, rounded(1), populate) == 0 &&
                             madvise(page, huge_page, collapse) == 0;
        next_huge_page_ = is_made ? next_huge_page_ + huge_page : UINT64_MAX;
    }
}

MirroredMemory::MirroredMemory(std::size_t bytes, const MirroredMemory &smaller, std::uint64_t oldest)
    : size_(rounded(bytes))
{
    const auto place = static_cast<std::size_t>(smaller.at(oldest) - smaller.base_);
    const std::size_t in_page = place % rounded(1);
    first_ = oldest - in_page;
    // Under a limit on address space, a growing queue must leave some for the heap.
    constexpr std::size_t most_spare = std::size_t{64} << 20;
    base_ = reserve_addresses(2 * size_, std::min(size_, most_spare));
    mapped_ = base_ != nullptr;
    if (mapped_ && !map_pages(smaller, place - in_page))
        unmap();
    list_if_shared();
}

bool MirroredMemory::map_pages(const MirroredMemory &smaller, std::size_t first_byte)
{
    // The pages from `first_byte` on continue into the second half of the smaller memory.
    std::size_t start = 0;
    for (std::size_t i = 0; i < 2 * smaller.extents_.size(); ++i) {
        const Extent &old = smaller.extents_[i % smaller.extents_.size()];
        const std::size_t from = std::max(start, first_byte);
        const std::size_t to = std::min(start + old.size, first_byte + smaller.size_);
        if (from < to &&
            !map_again(extents_.emplace_back(Extent{to - from, old.file, old.offset + from - start}),
                       smaller.base_ + from, base_ + (from - first_byte)))
            return false;
        start += old.size;
    }
    if (!map_new_object(extents_.emplace_back(Extent{size_ - smaller.size_}), base_ + smaller.size_))
        return false;

    char *first_half = base_;
    for (const Extent &extent : extents_) {
        if (!map_again(extent, first_half, first_half + size_))
            return false;
        first_half += extent.size;
    }
    return true;
}

void MirroredMemory::unmap()
{
    if (mapped_ && shared_id_ != 0) {
        SharedMemories &memories = shared_memories();
        const LockGuard hold(memories.lock);
        memories.by_end.erase(base_ + 2 * size_);
    }
    if (mapped_)
        munmap(base_, 2 * size_);
    mapped_ = false;
    extents_.clear();
}

} // namespace danbi::runtime
