// What every fuzzer shares. One source of each includes this, and defines try_input.
#pragma once

#include "tests/fuzz/require.h"

#include <cstdint>

namespace danbi::fuzz {

// A finding is a crash, a sanitizer's report, an exception, a hang, too much memory, or a failed require().
void try_input(std::string_view bytes);

} // namespace danbi::fuzz

// NOLINTNEXTLINE(misc-definitions-in-headers)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size)
{
    danbi::fuzz::try_input({reinterpret_cast<const char *>(data), size});
    return 0;
}
