// Turns a broken promise into a crash, which is what libFuzzer notices.
#pragma once

#include <cstdlib>
#include <iostream>
#include <string_view>

namespace danbi::fuzz {

inline void require(bool holds, std::string_view promise, std::string_view evidence = {})
{
    if (holds)
        return;
    std::cerr << "This does not hold: " << promise << '\n' << evidence << '\n';
    std::abort();
}

} // namespace danbi::fuzz
