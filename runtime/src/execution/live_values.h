// The values of live parameters as plain bytes, and how they get into and out of a kernel's struct.
#pragma once

#include "base/aligned_bytes.h"

#include <danbi/program.h>

#include <string>
#include <vector>

namespace danbi::runtime {

struct LiveValue {
    bool operator==(const LiveValue &) const = default;

    std::size_t param; // This is an index into the function's `live_params`.
    std::string bytes; // They are a number's or a bool's own, a string's characters, or an array's items.
};

// Only the parameters that change are listed, each once.
using LiveValues = std::vector<LiveValue>;

// A kernel stands here when it has moved so many items on each port, inputs first. The first count is the
// position proper. Only a dynamic kernel has more, since some of its firings may not use its first port.
using PortCounts = std::vector<std::uint64_t>;

struct Change {
    std::size_t kernel;
    LiveValues values;
};

struct AppliedChange {
    std::size_t kernel;
    LiveValues values;
    PortCounts position;
    std::uint64_t first; // In a block kernel, this firing was the first to meet the values.
    bool is_replayed = false;
};

// A change that a replay makes.
struct ScheduledChange {
    PortCounts position;
    LiveValues values;
    std::string origin; // This is "FILE:LINE".
};

LiveValue live_value_in(const danbi_function &function, std::size_t param, const void *fields);
void overlay(LiveValues &values, const LiveValues &newer);

// Keeps the strings and arrays that a kernel's struct points to.
class LiveStorage {
public:
    // Sets the values in the struct. What an earlier call stored for the same parameters is freed.
    void store(const danbi_function &function, const LiveValues &values, void *fields);
    void take_over(LiveStorage &newer);

private:
    std::vector<AlignedBytes> held_;
};

// Copies all live parameters, as they stand, from one struct to another.
void copy_live_fields(const danbi_function &function, const void *from, void *to);

} // namespace danbi::runtime
