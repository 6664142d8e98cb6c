// The C of a Python kernel: functions that hand each call to the runtime, which passes it on to an
// interpreter.
#pragma once

#include "codegen/program.h"

namespace danbi::codegen {

// The file includes the function's linked header, PREFIX.gen.h.
GeneratedFile python_glue(const graphs::Plan &plan, const graphs::PlanFunction &function,
                          const std::string &prefix);

} // namespace danbi::codegen
