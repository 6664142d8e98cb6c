#include "tests/examples/example.h"

#include <algorithm>

namespace danbi::test {

Example::Example(const std::string &name, int workers)
    : graph_(source_folder() / "graphs/examples" / name / (name + ".danbi")), workers_(workers)
{}

std::vector<std::string> Example::arguments(const Params &params) const
{
    std::vector<std::string> words{"run", graph_, "--workers", std::to_string(workers_)};
    for (const std::string &param : params)
        words.insert(words.end(), {"--param", param});
    return words;
}

CommandResult Example::attempt(const Params &params, std::string standard_input) const
{
    return run_danbi(arguments(params), {.folder = folder_.path(), .input = std::move(standard_input)});
}

std::string Example::clean_run(const Params &params, std::string standard_input) const
{
    std::vector<std::string> words = arguments(params);
    words.emplace_back("--strict");
    const CommandResult result =
        run_danbi(words, {.folder = folder_.path(), .input = std::move(standard_input)});
    EXPECT_EQ(result.status, 0) << result.err;
    EXPECT_EQ(result.err.find("warning"), std::string::npos) << result.err;
    return result.out;
}

std::string Example::on_file(std::string_view input, Params params) const
{
    folder_.write("in", input);
    params.insert(params.end(), {"input=in", "output=out"});
    EXPECT_EQ(clean_run(params, {}), "");
    return folder_.read("out");
}

std::string Example::on_pipe(std::string input, Params params) const
{
    params.insert(params.end(), {"input=-", "output=-"});
    return clean_run(params, std::move(input));
}

std::string Example::on_its_own_data(Params params) const
{
    params.emplace_back("output=-");
    return clean_run(params, {});
}

void Example::expect_refusal(const std::string &param, std::string_view cause) const
{
    const CommandResult result = attempt({param});
    EXPECT_TRUE(result.status == 1 || result.status == 2) << param << " gave status " << result.status;
    EXPECT_NE(result.err.find(cause), std::string::npos) << result.err;
}

testing::AssertionResult same_bytes(std::string_view actual, std::string_view expected)
{
    if (actual == expected)
        return testing::AssertionSuccess();
    const auto first_difference = std::ranges::mismatch(actual, expected).in1 - actual.begin();
    return testing::AssertionFailure() << "got " << actual.size() << " bytes and expected " << expected.size()
                                       << "; they differ from byte " << first_difference;
}

} // namespace danbi::test
