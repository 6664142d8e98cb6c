#include "codegen/content_hash.h"

#include <fmt/core.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <fstream>

namespace danbi::codegen {
namespace {

std::string digits(XXH128_hash_t hash)
{
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

} // namespace

std::string hash_bytes(std::string_view bytes)
{
    return digits(XXH3_128bits(bytes.data(), bytes.size()));
}

std::optional<std::string> hash_file(const std::filesystem::path &file)
{
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(file, ignored))
        return std::nullopt;
    std::ifstream stream(file, std::ios::binary);
    XXH3_state_t state{};
    XXH3_128bits_reset(&state);
    std::array<char, 65536> piece;
    while (stream.read(piece.data(), piece.size()), stream.gcount() > 0)
        XXH3_128bits_update(&state, piece.data(), stream.gcount());
    if (!stream.eof())
        return std::nullopt;
    return digits(XXH3_128bits_digest(&state));
}

} // namespace danbi::codegen
