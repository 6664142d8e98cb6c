// What `min`, `max` and `choices` allow, in a graph and in a manifest alike.
#pragma once

#include "graphs/model/graph.h"

namespace danbi::graphs {

struct FaultyBound {
    std::string_view key;
    std::string fault; // empty if all are sound
};

// Gives the type that a parameter states, or else that of its value. An integer whose bounds or choices have
// a fraction is an f64.
std::string type_of_param(const Param &param);

// Judges the bounds themselves, for a parameter of this type. An empty `type` is not known yet.
FaultyBound faulty_bound(const Bounds &bounds, std::string_view type);

// Why they do not allow this value, such as "it must be at least 1, not 0". Empty if they do, and for none.
std::string bounds_fault(const Bounds &bounds, const Value &value);

// A number, or a string in quotes.
std::string choice_text(const Value &choice);

// Such as `"am", "fm" or "pm"`.
std::string choices_text(const Bounds &bounds);

// Each choice as one would type it into a field.
std::vector<std::string> choice_texts(const Bounds &bounds);

} // namespace danbi::graphs
