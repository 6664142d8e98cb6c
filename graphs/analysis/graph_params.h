// Binds the [params] of the checked graph and of its subgraphs.
#pragma once

#include "graphs/analysis/values.h"

namespace danbi::graphs {

// The checked graph's own, with the context's overrides.
Bindings bind_top_params(const Scope &top);

// Checks the [params] of a graph. One that is invalid gets no type.
std::vector<Setting> declared_settings(const Scope &scope);

// The parameters that `kernel` gives to a library kernel or a subgraph, and defaults for the rest.
// `defaults_home` is the scope in which those defaults are written. A setting that follows the stream gets no
// default. `draft` is the library kernel, whose inputs the parameters may read.
Bindings bind_settings(const Scope &scope, const Bindings &bindings, const Kernel &kernel,
                       const std::vector<Setting> &settings, const Scope &defaults_home,
                       const Draft *draft = nullptr);

// The same for a subgraph's card, whose graph is that of `inner`.
Bindings bind_card_params(const Scope &scope, const Bindings &bindings, const Kernel &kernel,
                          const std::vector<Setting> &settings, const Scope &inner);

} // namespace danbi::graphs
