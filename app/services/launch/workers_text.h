#pragma once

#include <string>

namespace danbi::launch {

// "1 worker", "8 workers"
inline std::string workers_text(int count)
{
    return std::to_string(count) + (count == 1 ? " worker" : " workers");
}

} // namespace danbi::launch
