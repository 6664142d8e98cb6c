// Resolves "$name" and "$(arithmetic)".
#pragma once

#include "graphs/analysis/values.h"

namespace danbi::graphs {

// `text` is what reference_in gave.
Bound bind_reference(const Scope &scope, const Bindings &bindings, std::string_view text,
                     const Subject &subject);

// An i64 expression as an f64 one. Any other comes back as it is.
Expression as_real(Expression expression);

} // namespace danbi::graphs
