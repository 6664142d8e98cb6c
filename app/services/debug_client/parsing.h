// Taking apart what a user has typed, whatever the locale.
#pragma once

#include "runtime/src/base/param_value.h"
#include "runtime/src/base/sizes.h"

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace danbi::debug_client {

// What the user asked for cannot be done. The message says why, in words for them.
class CommandError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

using param_value::trimmed;
using runtime::parse_number;

// A message of the run or a CommandError, fit to stand alone.
std::string capitalised(std::string text);

// Removes the first word from `text`, and the blanks after it.
std::string_view take_word(std::string_view &text);

// Throws a CommandError that says it expected `what`, such as "a firing's number".
std::uint64_t to_count(std::string_view text, std::string_view what);

// Throws a CommandError if `rest` holds anything.
void expect_end(std::string_view rest);

} // namespace danbi::debug_client
