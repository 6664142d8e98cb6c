// The subcommands' arguments, messages and exit statuses.
#include "tests/support/danbi_test.h"

namespace danbi::test {
namespace {

class Commands : public DanbiTest {
protected:
    Commands() { folder.write("graph.danbi", graph()); }

    static GraphText graph(const std::string &type = "u8", const std::string &queue = {})
    {
        return GraphText()
            .io("read", "-")
            .kernel("sink", "inputs = [{ name = 'in', type = '" + type + "', pop = 4 }]")
            .queues("read > sink", queue);
    }
};

TEST_F(Commands, BadArgumentsGiveStatus2AndAHint)
{
    EXPECT_THAT(danbi({}), exits(2, "export"));
    EXPECT_THAT(danbi({"chek", "graph.danbi"}), exits(2, "danbi check"));
    EXPECT_THAT(danbi({"graph.danbi"}), exits(2, "danbi run graph.danbi"));
    EXPECT_THAT(danbi({"run"}), exits(2, "GRAPH"));
    EXPECT_THAT(danbi({"run", "graph.danbi", "--fast"}), exits(2, "--fast"));
    EXPECT_THAT(danbi({"run", "graph.danbi", "--sanitize", "all"}), exits(2, "address"));
    EXPECT_THAT(danbi({"export", "graph.danbi"}), exits(2, "DIR"));
    EXPECT_THAT(danbi({"check", "absent.danbi"}), exits(2, "absent.danbi"));

    ASSERT_THAT(danbi({"stubs", "graph.danbi"}), exits(0));
    for (const char *flag : {"--workers", "--scheduler", "--memory-limit"})
        EXPECT_THAT(danbi({"run", "graph.danbi", flag, "lots"}), exits(2, "lots"));
}

TEST_F(Commands, HelpGoesToStandardOutput)
{
    const CommandResult help = danbi({"run", "--help"});
    EXPECT_THAT(help, exits(0));
    EXPECT_THAT(help.out, AllOf(HasSubstr("--memory-limit"), Not(HasSubstr("--monitor-fd"))));
    EXPECT_THAT(danbi({"--version"}).out, ::testing::StartsWith("danbi "));
}

TEST_F(Commands, CheckNamesEveryProblemWithItsPlace)
{
    folder.write("graph.danbi", graph("f32", "capacty = 9"));
    for (const char *command : {"check", "stubs", "run"}) {
        const CommandResult result = danbi({command, "graph.danbi"});
        EXPECT_THAT(result, exits(2, "f32", "capacity"));
        EXPECT_THAT(result.err, ::testing::ContainsRegex("graph.danbi:[0-9]+:[0-9]+: error: "));
        EXPECT_EQ(result.out, "");
    }
}

TEST_F(Commands, AWarningStopsNothing)
{
    folder.write("graph.danbi", graph("u8", "capacity = 2"));
    for (const char *command : {"stubs", "check", "run"})
        EXPECT_THAT(danbi({command, "graph.danbi"}), exits(0, ": warning: "));
}

TEST_F(Commands, AMissingKernelFileLeadsToStubs)
{
    EXPECT_THAT(danbi({"run", "graph.danbi"}), exits(3, "sink.c", "danbi stubs graph.danbi"));
    EXPECT_THAT(danbi({"export", "graph.danbi", "out"}), exits(3, "sink.c"));
    EXPECT_THAT(danbi({"stubs", "graph.danbi"}), exits(0, "sink.c"));
    const CommandResult quiet = danbi({"run", "--quiet", "graph.danbi"});
    EXPECT_THAT(quiet, exits(0));
    EXPECT_EQ(quiet.out + quiet.err, "");
}

TEST_F(Commands, ACopyOfAGeneratedHeaderIsRefused)
{
    ASSERT_THAT(danbi({"stubs", "graph.danbi"}), exits(0));
    folder.write("sink.gen.h", folder.read(".danbi/graph.generated/sink.gen.h"));
    EXPECT_THAT(danbi({"run", "graph.danbi"}), exits(3, "sink.gen.h hides"));
}

TEST_F(Commands, StubsLeaveCompileCommandsForEveryGraphOfTheFolder)
{
    folder.write("other.danbi", GraphText().kernel("alone"));
    for (const char *file : {"graph.danbi", "other.danbi", "graph.danbi"})
        ASSERT_THAT(danbi({"stubs", file}), exits(0));
    const std::string commands = folder.read("compile_commands.json");
    EXPECT_THAT(commands, AllOf(HasSubstr("alone.c"), HasSubstr("sink.c"), HasSubstr("io/read.c")));
    EXPECT_THAT(commands, HasSubstr((folder / ".danbi/graph.generated").string()));
    EXPECT_TRUE(folder.has(".danbi/graph.generated/sink.gen.h"));

    std::filesystem::remove(folder / "compile_commands.json");
    folder.write("compile_commands.json", "mine");
    EXPECT_THAT(danbi({"stubs", "graph.danbi"}), exits(0));
    EXPECT_EQ(folder.read("compile_commands.json"), "mine");
}

TEST_F(Commands, FmtKeepsCommentsAndSettles)
{
    const std::string untidy = "# first\nformat=1\n[[kernel]]\n# second\n  name   = 'x' # third\nunknown=1";
    folder.write("graph.danbi", untidy);
    EXPECT_THAT(danbi({"fmt", "--check", "graph.danbi"}), exits(1, "graph.danbi"));
    EXPECT_EQ(folder.read("graph.danbi"), untidy);
    EXPECT_THAT(danbi({"fmt", "graph.danbi"}), exits(0));
    EXPECT_THAT(folder.read("graph.danbi"), AllOf(HasSubstr("# first\n"), HasSubstr("# second\nname = "),
                                                  HasSubstr("# third"), HasSubstr("unknown = 1")));
    EXPECT_THAT(danbi({"fmt", "--check", "graph.danbi"}), exits(0));
}

TEST_F(Commands, FmtLeavesANewerFormatAlone)
{
    folder.write("newer.danbi", "format   = 7");
    EXPECT_THAT(danbi({"fmt", "newer.danbi", "graph.danbi"}), exits(2, "newer.danbi", "7"));
    EXPECT_EQ(folder.read("newer.danbi"), "format   = 7");
    EXPECT_THAT(danbi({"fmt", "--check", "graph.danbi"}), exits(0));
}

TEST_F(Commands, DrawWritesDotWithOrWithoutAHeatmap)
{
    folder.write("stats.json",
                 R"({"format": 1, "queues": [], "kernels": [{"name": "sink", "empty_seconds": 1}]})");
    EXPECT_THAT(danbi({"draw", "graph.danbi", "-o", "plain.dot"}), exits(0));
    EXPECT_THAT(danbi({"draw", "graph.danbi", "-o", "heat.DOT", "--stats", "stats.json"}), exits(0));
    EXPECT_THAT(folder.read("plain.dot"), AllOf(HasSubstr("digraph"), HasSubstr("sink")));
    EXPECT_NE(folder.read("plain.dot"), folder.read("heat.DOT"));

    EXPECT_THAT(danbi({"draw", "graph.danbi", "-o", "picture.bmp"}), exits(2, ".svg"));
    EXPECT_THAT(danbi({"draw", "graph.danbi", "-o", "a.dot", "--stats", "graph.danbi"}), exits(2, "--stats"));
    EXPECT_THAT(danbi({"draw", "graph.danbi", "-o", "nowhere/a.dot"}), exits(2, "nowhere/a.dot"));
}

#ifdef WITH_STUDIO
TEST_F(Commands, DrawMakesPicturesWithNoDisplay)
{
    environment = {"DISPLAY=", "QT_QPA_PLATFORM=xcb"};
    for (const auto &[file, mark] : {std::pair{"a.svg", "<svg"}, {"a.png", "PNG"}, {"a.pdf", "%PDF"}}) {
        ASSERT_THAT(danbi({"draw", "graph.danbi", "-o", file, "--theme", "dark"}), exits(0));
        EXPECT_THAT(folder.read(file), HasSubstr(mark));
    }
}
#endif

} // namespace
} // namespace danbi::test
