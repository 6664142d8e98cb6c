#include "queues/mirrored_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

namespace danbi::runtime {

namespace {

constexpr int read_write = PROT_READ | PROT_WRITE;

// Needs no descriptor, and does not count against the limit on file sizes.
bool mirror_anonymously(char *base, std::size_t size)
{
    return mmap(base, size, read_write, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0) !=
               MAP_FAILED &&
           mremap(base, 0, size, MREMAP_MAYMOVE | MREMAP_FIXED, base + size) != MAP_FAILED;
}

// For Valgrind and emulators, which cannot duplicate a mapping.
bool mirror_through_file(char *base, std::size_t size)
{
    const int file = memfd_create("danbi-queue", MFD_CLOEXEC);
    if (file < 0)
        return false;
    const bool mapped = ftruncate(file, static_cast<off_t>(size)) == 0 &&
                        mmap(base, size, read_write, MAP_SHARED | MAP_FIXED, file, 0) != MAP_FAILED &&
                        mmap(base + size, size, read_write, MAP_SHARED | MAP_FIXED, file, 0) != MAP_FAILED;
    close(file);
    return mapped;
}

} // namespace

std::size_t MirroredMemory::rounded(std::size_t bytes)
{
    static const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    return std::max<std::size_t>((bytes + page - 1) / page, 1) * page;
}

MirroredMemory::MirroredMemory(std::size_t bytes) : size_(rounded(bytes))
{
    void *room = mmap(nullptr, 2 * size_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (room == MAP_FAILED)
        return;
    base_ = static_cast<char *>(room);
    mapped_ = true;
    if (!mirror_anonymously(base_, size_) && !mirror_through_file(base_, size_))
        unmap();
}

void MirroredMemory::unmap()
{
    if (mapped_)
        munmap(base_, 2 * size_);
    mapped_ = false;
}

} // namespace danbi::runtime
