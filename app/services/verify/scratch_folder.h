// A temporary folder for repeated runs. Interrupts wait in a descriptor once it exists, so that it is removed
// whatever comes.
#pragma once

#include "graphs/file/descriptor.h"

#include <filesystem>

namespace danbi::verify {

class ScratchFolder {
public:
    explicit ScratchFolder(std::filesystem::path folder);
    ScratchFolder(const ScratchFolder &) = delete;
    ScratchFolder &operator=(const ScratchFolder &) = delete;
    ~ScratchFolder();

    // The folder is named before the build and made after it, which may be interrupted at any point.
    static std::filesystem::path free_name();

    int interrupts() const { return interrupts_.get(); }

private:
    std::filesystem::path folder_;
    graphs::Descriptor interrupts_;
};

} // namespace danbi::verify
