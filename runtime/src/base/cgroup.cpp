// Reads the CPU and memory quotas that containers set, which hwloc does not report.
#include "base/machine.h"

#include <algorithm>
#include <fstream>

namespace danbi::runtime {

namespace {

// Returns the positive numbers that a file starts with. "max" and -1, which mean no limit, give none.
std::vector<std::uint64_t> numbers_in(const std::string &path)
{
    std::ifstream file(path);
    std::vector<std::uint64_t> numbers;
    for (std::int64_t number = 0; file >> number && number > 0;)
        numbers.push_back(static_cast<std::uint64_t>(number));
    return numbers;
}

template <typename Number>
void tighten(std::optional<Number> &limit, Number value)
{
    limit = std::min(limit.value_or(value), value);
}

void read_group(const std::string &folder, CgroupLimits &limits)
{
    std::vector<std::uint64_t> quota_and_period = numbers_in(folder + "/cpu.max");
    if (quota_and_period.empty())
        for (const char *file : {"/cpu.cfs_quota_us", "/cpu.cfs_period_us"})
            for (const std::uint64_t number : numbers_in(folder + file))
                quota_and_period.push_back(number);
    if (quota_and_period.size() == 2)
        tighten(limits.cpus,
                static_cast<double>(quota_and_period[0]) / static_cast<double>(quota_and_period[1]));

    for (const char *file : {"/memory.max", "/memory.high", "/memory.limit_in_bytes"})
        for (const std::uint64_t bytes : numbers_in(folder + file))
            tighten(limits.memory, bytes);
}

} // namespace

CgroupLimits cgroup_limits(const std::string &root)
{
    CgroupLimits limits;
    std::ifstream memberships(root + "/proc/self/cgroup");
    std::string number, controllers, group;
    while (std::getline(memberships, number, ':') && std::getline(memberships, controllers, ':') &&
           std::getline(memberships, group)) {
        const std::string listed = "," + controllers + ",";
        if (!controllers.empty() && listed.find(",cpu,") == std::string::npos &&
            listed.find(",memory,") == std::string::npos)
            continue;
        // The search goes up to the mount itself, which in a container is the container's own group.
        const std::string mount = root + "/sys/fs/cgroup/" + controllers;
        for (std::size_t end = group.size(); end != std::string::npos;
             end = end == 0 ? std::string::npos : group.rfind('/', end - 1))
            read_group(mount + group.substr(0, end), limits);
    }
    return limits;
}

} // namespace danbi::runtime
