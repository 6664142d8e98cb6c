// What the present run has to say of a parameter that the inspector shows.
#pragma once

#include "app/studio/panels/controls/control.h"

namespace danbi::studio {

struct ValueInRun {
    Remark remark;
    // The others are set only while the run has a live parameter of that name.
    std::string type;
    graphs::Value value;
    bool is_set_elsewhere = false;
};

// Takes NAME for a parameter of the document's graph, and KERNEL.NAME for one of a kernel.
using RunLookup = std::function<ValueInRun(const std::string &name)>;

} // namespace danbi::studio
