// A run refuses an output that is one of the files that it is made of, or that it reads.
#include "tests/support/danbi_test.h"

namespace danbi::test {
namespace {

class Overwriting : public DanbiTest {
protected:
    void SetUp() override
    {
        folder.write("own.c", "#include \"own.gen.h\"\n#include \"limits.inc\"\n");
        folder.write("limits.inc", "// precious\n");
        folder.write("table", "precious");
        folder.write("inner.danbi", "format = 1\n");
    }

    void expect_refusal(const std::string &parameter, const std::string &file, const std::string &cause) const
    {
        const Words line = run_line(graph, {"--param", parameter + '=' + file});
        const std::string before = folder.read(file);
        EXPECT_THAT(run_command(line, here()), exits(2, cause, "would overwrite it; name another output"));
        EXPECT_EQ(folder.read(file), before);
    }

    const std::string graph = R"(format = 1
params = { output = "-", log = "" }
kernel = [
    { name = "read", use = "io.read", type = "u8", params.path = "table" },
    { name = "write", use = "io.write", type = "u8", params.path = "$output" },
    { name = "own", params = { words_path = "words", output_path = "$log" } },
]
queue = [{ from = "read.out", to = "write.in" }]
)";
};

TEST_F(Overwriting, TheGraphAndItsSourcesAreKeptUnderAnyName)
{
    std::filesystem::create_symlink("graph.danbi", folder / "link");
    expect_refusal("output", "graph.danbi", "graph.danbi is the graph itself, and 'write'");
    expect_refusal("output", "link", "link is the graph itself");
    expect_refusal("output", "./own.c", "own.c is a source of the graph");
    expect_refusal("output", "limits.inc", "limits.inc is a source of the graph");
    expect_refusal("output", "inner.danbi", "inner.danbi is a graph");
}

TEST_F(Overwriting, TheFilesOfTheUsersOwnKernelsCountToo)
{
    folder.write("words", "precious");
    expect_refusal("output", "words", "'own' reads it, and 'write'");
    expect_refusal("log", "table", "'read' reads it, and 'own'");
}

} // namespace
} // namespace danbi::test
