// Finds which of the system's limits has refused memory or a thread, since errno is the same for all of them.
#pragma once

#include "base/text.h"

#include <sys/resource.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <iterator>

namespace danbi::runtime {

// Gives the limit and its remedy as a clause, or `otherwise` if no limit of this process is to blame.
inline std::string limit_reached(std::string_view otherwise = "the system has no memory for it")
{
    std::ifstream maps("/proc/self/maps");
    if (!maps && errno == EMFILE)
        return "the process has as many open files as it may; raise the limit with ulimit -n";
    const auto mappings = std::count(std::istreambuf_iterator<char>(maps), {}, '\n');
    // The attempt that failed has given back the mappings that it had made.
    constexpr std::ptrdiff_t given_back = 256;
    if (std::ptrdiff_t most = 0;
        std::ifstream("/proc/sys/vm/max_map_count") >> most && mappings + given_back >= most)
        return concat("the process has reached the system's limit of ", most,
                      " memory mappings; raise it with: sysctl vm.max_map_count=", 16 * most);
    if (rlimit space{}; getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY)
        return concat("the process's address space is limited to ", byte_size(space.rlim_cur),
                      "; raise the limit with ulimit -v");
    return std::string(otherwise);
}

} // namespace danbi::runtime
