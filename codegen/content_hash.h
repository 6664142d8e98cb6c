// Names for contents: equal bytes have equal hashes, and different bytes in practice never do.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace danbi::codegen {

// 32 hexadecimal digits.
std::string hash_bytes(std::string_view bytes);

// The same for a file's bytes, however large. Nothing if it is no regular file or cannot be read.
std::optional<std::string> hash_file(const std::filesystem::path &file);

} // namespace danbi::codegen
