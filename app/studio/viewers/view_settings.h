// The form beside a view, in which its settings can be changed while it runs.
#pragma once

#include "app/studio/viewers/view_spec.h"

#include <functional>

namespace danbi::studio {

class Form;

// Describes `spec`, and calls `change` with each edited copy. `followed` has what the stream gives.
void describe_view_settings(Form &form, const ViewSpec &spec, const ViewSettings &followed,
                            const std::function<void(ViewSpec)> &change);

} // namespace danbi::studio
