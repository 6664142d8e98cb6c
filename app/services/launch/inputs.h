// All that decides what a compiler or linker makes, besides its command, and one hash over its present state.
#pragma once

#include "codegen/program.h"

#include <chrono>
#include <set>
#include <unordered_map>

namespace danbi::launch {

class Cache;

struct Input {
    enum class Kind : char {
        read = 'r',   // The file's contents count.
        sought = 's', // Only whether it exists counts, since it would then be found in place of another.
        generated =
            'g', // The name is relative, so that it is the same input in any folder of generated files.
    };

    Kind kind;
    std::string name; // A relative name is resolved anew in each run, as the tool would resolve it.

    auto operator<=>(const Input &) const = default;
};

// Inputs as the cache keeps them: each is its kind's letter, its name and a null character.
std::string input_list(const std::set<Input> &inputs);
std::vector<std::string_view> files_read(std::string_view list);

// Looks at each input once.
class InputHasher {
public:
    InputHasher(Cache &cache, const std::vector<codegen::GeneratedFile> &generated);

    // `list` is from input_list.
    std::string hash(std::string_view list);

    // The same after a tool has read the inputs. Nothing if one of them has changed since this object was
    // made, because nobody knows which version the tool saw.
    std::optional<std::string> hash_if_unchanged(const std::set<Input> &inputs);

private:
    const std::string &state_of(std::string_view entry);
    std::string look_at(std::string_view entry);
    bool is_replaced(const std::filesystem::path &path, std::set<std::string> &folders_seen) const;

    Cache &cache_;
    const std::chrono::system_clock::time_point started_ = std::chrono::system_clock::now();
    std::unordered_map<std::string, std::string> states_; // by entry of a list
};

} // namespace danbi::launch
