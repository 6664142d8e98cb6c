// A temporary folder for repeated runs. Interrupts wait in a descriptor once it exists, so that it is removed
// whatever comes.
#pragma once

#include "graphs/file/descriptor.h"

#include <filesystem>

namespace danbi::verify {

class Workplace {
public:
    explicit Workplace(std::filesystem::path folder);
    Workplace(const Workplace &) = delete;
    Workplace &operator=(const Workplace &) = delete;
    ~Workplace();

    // The folder is named before the build and made after it, which may be interrupted at any point.
    static std::filesystem::path free_name();

    int interrupts() const { return interrupts_.get(); }

private:
    std::filesystem::path folder_;
    graphs::Descriptor interrupts_;
};

} // namespace danbi::verify
