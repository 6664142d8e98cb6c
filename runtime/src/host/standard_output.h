// Watches over what kernels print through stdio, since they seldom check or flush it themselves.
#pragma once

#include <optional>
#include <string>

namespace danbi::runtime {

// Both flush, and give the reason if any output was lost.
std::optional<std::string> tend_standard_output(); // never blocks
std::optional<std::string> finish_standard_output();

} // namespace danbi::runtime
