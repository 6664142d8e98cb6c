// Resolves "$name" and "$(arithmetic)".
#pragma once

#include "graphs/analysis/values.h"

namespace danbi::graphs {

// `text` is what reference_in gave.
Bound bind_reference(const Scope &scope, const Bindings &bindings, std::string_view text,
                     const Subject &subject);

// An i64 expression as an f64 one. Any other comes back as it is.
Expression as_real(Expression expression);

// condition ? if_true : if_false, which have one type.
Expression choice(Expression condition, Expression if_true, Expression if_false);

// Gives `fallback` wherever `expression` would meet an unknown fact. Unknown channels are such a fact only
// with `needs_channels`, and else count as 1.
Expression unless_unknown(const Scope &scope, Expression expression, const Value &fallback,
                          bool needs_channels);

} // namespace danbi::graphs
