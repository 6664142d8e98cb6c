// The fixture of tests that use the danbi command in a folder of their own.
#pragma once

#include "tests/support/command.h"
#include "tests/support/graph_text.h"
#include "tests/support/temp_folder.h"

#include <gmock/gmock.h>

namespace danbi::test {

using Words = std::vector<std::string>;
using ::testing::HasSubstr;
using ::testing::Not;

inline void PrintTo(const CommandResult &result, std::ostream *stream)
{
    *stream << "status " << result.status << ", and on standard error:\n" << result.err;
}

// EXPECT_THAT(result, exits(2, "a word of its message", "another")).
template <class... Texts>
auto exits(int status, const Texts &...texts)
{
    return ::testing::AllOf(::testing::Field("status", &CommandResult::status, status),
                            ::testing::Field("message", &CommandResult::err, HasSubstr(texts))...);
}

class DanbiTest : public ::testing::Test {
protected:
    CommandOptions here(std::string input = {}) const
    {
        return {.folder = folder.path(), .input = std::move(input), .environment = environment};
    }

    CommandResult danbi(const Words &arguments) const { return run_danbi(arguments, here()); }

    // Saves the graph as graph.danbi, and gives the command line that runs it.
    Words run_line(std::string_view graph, const Words &flags = {}) const
    {
        folder.write("graph.danbi", graph);
        Words line{danbi_program(), "run", "graph.danbi"};
        line.insert(line.end(), flags.begin(), flags.end());
        return line;
    }

    CommandResult run(std::string_view graph, const Words &flags = {}, std::string input = {}) const
    {
        return run_command(run_line(graph, flags), here(std::move(input)));
    }

    // What a run that must succeed prints.
    std::string output_of(std::string_view graph, const Words &flags = {}, std::string input = {}) const
    {
        CommandResult result = run(graph, flags, std::move(input));
        EXPECT_THAT(result, exits(0));
        return std::move(result.out);
    }

    // `script` is run by sh, with the command line as "$@".
    CommandResult run_in_shell(const std::string &script, std::string_view graph,
                               const Words &flags = {}) const
    {
        Words line = run_line(graph, flags);
        line.insert(line.begin(), {"sh", "-c", script, "sh"});
        return run_command(line, here());
    }

    TempFolder folder;
    Words environment;
};

} // namespace danbi::test
