// Runs an example graph as its user would, in a folder of its own.
#pragma once

#include "tests/support/command.h"
#include "tests/support/temp_folder.h"

#include <gtest/gtest.h>

namespace danbi::test {

using Params = std::vector<std::string>; // NAME=VALUE

class Example {
public:
    Example(const std::string &name, int workers);

    const TempFolder &folder() const { return folder_; }

    // Runs the graph and returns whatever happened.
    CommandResult attempt(const Params &params, std::string standard_input = {}) const;

    // These return the graph's output, and fail the test unless the run finished with no warning and no
    // queue had to grow.
    std::string on_file(std::string_view input, Params params = {}) const;
    std::string on_pipe(std::string input, Params params = {}) const;
    std::string on_its_own_data(Params params) const;

    // Fails the test unless the run ends with an error that holds `cause`.
    void expect_refusal(const std::string &param, std::string_view cause) const;

private:
    std::vector<std::string> arguments(const Params &params) const;
    std::string clean_run(const Params &params, std::string standard_input) const;

    std::filesystem::path graph_;
    int workers_;
    TempFolder folder_;
};

// For tests that hold at any number of workers.
class AtEachWorkerCount : public testing::TestWithParam<int> {
public:
    static auto counts() { return testing::Values(1, 2, 8); }
};

// Names the first byte that differs, where EXPECT_EQ would print megabytes.
testing::AssertionResult same_bytes(std::string_view actual, std::string_view expected);

} // namespace danbi::test
