// Graphs made of the kernels in kernels/, which all carry i64 items, and the fixture that runs them.
// The kernels are compiled where they are, so that all tests share their objects.
#pragma once

#include "tests/support/danbi_test.h"

#include <cstdint>

namespace danbi::test {

using Items = std::vector<std::int64_t>;

// The lines that declare a kernel of kernels/FUNCTION.c, followed by `more`.
std::string uses(const std::string &function, const std::string &more = {});

// The lines of a `smooth` kernel.
std::string smoothing(const std::string &gain, const std::string &peek = "1", const std::string &pop = "1");

// A graph with the source `ramp`, endless if `firings` is empty, and with `write` on standard output.
GraphText ramp_graph(const std::string &firings, std::string_view top = {});

// first, first + step and so on.
Items sequence(std::int64_t first, std::size_t count, std::int64_t step = 1);

Items items_in(std::string_view bytes);
std::string bytes_of(const Items &items);

class EndToEnd : public DanbiTest {
protected:
    // At one worker, two, and more than there are cores.
    void expect_items(std::string_view graph, const Items &expected, const Words &flags = {}) const;
};

} // namespace danbi::test
