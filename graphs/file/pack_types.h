// The types that a manifest leaves open: "$type", "$type.real[]", or "$to" for a parameter that names a type.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace danbi::graphs {

struct OpenType {
    std::string name;       // "type", or the parameter's
    std::string derivation; // empty, or one of type_derivations()
    bool is_array = false;

    // The type once `name` is known to be `base`. Empty if that has no such derivation.
    std::string given(const std::string &base) const;
};

// Nothing unless `type` starts with "$".
std::optional<OpenType> open_type(std::string_view type);

std::vector<std::string_view> type_derivations();

} // namespace danbi::graphs
