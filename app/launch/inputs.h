// The files that a compilation read, and one hash over their present contents.
#pragma once

#include "codegen/program.h"

#include <chrono>
#include <unordered_map>

namespace danbi::launch {

// A generated file goes by its relative name, so that it is the same input in any folder. Every other
// name is an absolute path.
using InputNames = std::vector<std::string>;

// The prerequisites of the one rule in a compiler's dependency file.
InputNames parse_depfile(std::string_view text, const std::filesystem::path &generated);

// Reads each file once.
class InputHasher {
public:
    explicit InputHasher(const std::vector<codegen::GeneratedFile> &generated);

    // Nothing if one of them is gone.
    std::optional<std::string> hash(const InputNames &names);

private:
    std::unordered_map<std::string, std::optional<std::string>> hashes_;
};

bool any_changed_since(const InputNames &names, std::chrono::system_clock::time_point time);

} // namespace danbi::launch
