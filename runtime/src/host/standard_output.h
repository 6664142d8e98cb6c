// Watches over what kernels print through stdio, since they seldom check or flush it themselves.
#pragma once

#include <functional>
#include <optional>
#include <string>

namespace danbi::runtime {

// Flushes what it can without blocking, and gives the reason if any output was lost.
std::optional<std::string> poll_standard_output();

// Flushes everything, and gives the reason if any output was lost.
// While the reader has stalled, `meanwhile` is called a few times a second. It may end the process, but
// must not throw.
std::optional<std::string> finish_standard_output(const std::function<void()> &meanwhile);

} // namespace danbi::runtime
