// The points of a filter's response that stand for its parameters, and so can be dragged.
#pragma once

#include "app/studio/panels/filters/filter_response.h"

namespace danbi::studio {

struct FilterEdge {
    std::string param;      // a frequency, or "q", which stands at the upper end of the band that it spans
    std::string gain_param; // what its height stands for, if anything
    double frequency = 0, decibels = 0;
    double lowest = 0, highest = 0; // It stays between these frequencies.
};

std::vector<FilterEdge> edges_of(const FilterSettings &settings, const FilterResponse &response);

// Gives the value of the edge's `param` that puts it at this frequency, or as near as it may go. A frequency
// is rounded to `resolution`.
double value_for_edge(const FilterSettings &settings, const FilterEdge &edge, double frequency,
                      double resolution);

} // namespace danbi::studio
