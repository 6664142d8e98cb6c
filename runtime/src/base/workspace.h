// Memory for one task at a time, whose contents need not last. It starts on a cache line and shares none.
#pragma once

#include "base/aligned_bytes.h"

#include <algorithm>
#include <utility>

namespace danbi::runtime {

class Workspace {
public:
    // A pinned worker names its NUMA node here, which is where the pages that it touches first come from.
    static inline thread_local unsigned node_of_this_thread = 0;

    char *data() const { return data_.get(); }

    // Growing loses the contents. It allocates generously, since an untouched page costs nothing, while
    // faulting in a new one costs as much as a batch's work on it. Memory that a parked task has brought
    // from another node is given up.
    char *at_least(std::size_t size)
    {
        if (std::exchange(node_, node_of_this_thread) == node_of_this_thread && data_ && size <= size_)
            return data();
        constexpr std::size_t most_spare = std::size_t{4} << 20;
        data_.reset();
        size_ = size + std::min(3 * size, most_spare);
        data_ = allocate_lines(size_);
        return data();
    }

private:
    Lines data_;
    std::size_t size_ = 0;
    unsigned node_ = 0;
};

} // namespace danbi::runtime
