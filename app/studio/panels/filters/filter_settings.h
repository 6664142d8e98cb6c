// All that decides the response of one of the dsp pack's filters.
#pragma once

#include "graphs/analysis/check.h"

#include <map>
#include <set>

namespace danbi::studio {

struct FilterSettings {
    std::string kernel;                          // its name in the pack, such as "fir"
    std::map<std::string, graphs::Value> values; // none for one that is at fault, or that only a run can tell
    std::set<std::string> given;                 // those that the graph sets
    bool is_rate_assumed = false;                // The stream's is not known yet.

    const graphs::Value &operator[](const std::string &name) const;
    double rate() const; // by which its frequencies count; 1 for cycles per item
    bool is_in_hertz() const;

    bool operator==(const FilterSettings &) const = default;
};

// None unless the kernel is a filter whose response can be plotted.
std::optional<FilterSettings> filter_settings(const graphs::Kernel &kernel,
                                              const graphs::CheckResult &checked);

} // namespace danbi::studio
