// Makes the calls of <danbi/kernel.h> that a Python kernel asks for.
#pragma once

#include "languages/python_channel.h"

namespace danbi::runtime {

// Serves channel.request for the call whose kernel struct is `k`, and answers it if it has a result. It may
// park the fiber, or leave it for good after a misuse. Throws Error.
void serve_python_request(PythonChannel &channel, const void *k);

} // namespace danbi::runtime
