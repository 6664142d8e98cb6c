// Moves comments to where they can still be written, when their own place is gone.
#pragma once

#include "graphs/model/value.h"

namespace danbi::graphs {

bool has_comments(const Value &value);

// Appends the value's own comments to `lines`.
void gather_own_comments(const Value &value, std::vector<std::string> &lines);

// Appends those of its items and entries, at any depth.
void gather_inner_comments(const Value &value, std::vector<std::string> &lines);

// `value` with these lines before the comments that it has above it.
Value with_comments_above(const Value &value, const std::vector<std::string> &lines);

} // namespace danbi::graphs
