// When `danbi run` compiles, when it must not, and that it never runs anything stale.
#include "tests/support/danbi_test.h"

#include <csignal>
#include <list>

namespace danbi::test {
namespace {

namespace fs = std::filesystem;

class Build : public DanbiTest {
protected:
    Build()
    {
        environment = {"XDG_CACHE_HOME=" + (folder / "cache").string()};
        folder.write("lib/word.h", "#define WORD \"one\"\n");
        folder.write("speak.c", R"(#include "speak.gen.h"
            #include "lib/word.h"
            #include <stdio.h>
            danbi_status speak_fire(const speak_kernel *k)
            {
                printf("%s %d %s", WORD, (int)k->params.number, k->params.text);
                return DANBI_DONE;
            })");
        folder.write("quiet.c", "#include \"quiet.gen.h\"\n"
                                "danbi_status quiet_fire(const quiet_kernel *k) { return DANBI_DONE; }\n");
    }

    static GraphText graph(const std::string &number = "1", const std::string &text = "a",
                           const std::string &quiet = "")
    {
        return GraphText("[params]\nnumber = " + number)
            .kernel("speak", "params = { number = '$number', text = '" + text + "' }")
            .kernel("quiet", quiet);
    }

    // Makes CC a script that logs its calls, runs the compiler, and then runs `afterwards`.
    void use_compiler(const std::string &afterwards = {})
    {
        const fs::path script =
            folder.write("my cc", "#!/bin/sh\necho \"$*\" >> calls\ncc \"$@\" || exit\n" + afterwards);
        fs::permissions(script, fs::perms::owner_exec, fs::perm_options::add);
        environment.push_back("CC=" + script.string());
    }

    std::string take_calls() const
    {
        std::string calls = folder.has("calls") ? folder.read("calls") : "";
        fs::remove(folder / "calls");
        return calls;
    }
};

TEST_F(Build, ChangedValuesCompileNothing)
{
    use_compiler();
    EXPECT_EQ(output_of(graph()), "one 1 a");
    EXPECT_THAT(take_calls(), HasSubstr("speak.c"));
    fs::last_write_time(folder / "speak.c", fs::file_time_type::clock::now());
    EXPECT_EQ(output_of(graph("2", "b")), "one 2 b");
    EXPECT_EQ(output_of(graph("2", "b"), {"--param", "number=3"}), "one 3 b");
    EXPECT_EQ(take_calls(), "");
}

TEST_F(Build, OnlyWhatAnEditReachesIsCompiledAgain)
{
    use_compiler();
    output_of(graph());
    take_calls();

    const auto saved = fs::last_write_time(folder / "lib/word.h");
    fs::last_write_time(folder.write("lib/word.h", "#define WORD \"two\"\n"), saved); // same size, same age
    EXPECT_EQ(output_of(graph()), "two 1 a");
    EXPECT_THAT(take_calls(),
                AllOf(HasSubstr("speak.c"), Not(HasSubstr("quiet.c")), Not(HasSubstr("wiring.c"))));

    EXPECT_EQ(output_of(graph("1", "a", "params.added = 1")), "two 1 a");
    EXPECT_THAT(take_calls(), AllOf(HasSubstr("quiet.c"), Not(HasSubstr("speak.c"))));

    use_compiler("# another version");
    output_of(graph());
    EXPECT_THAT(take_calls(), AllOf(HasSubstr("quiet.c"), HasSubstr("speak.c")));
}

TEST_F(Build, AFailedBuildRunsNothing)
{
    output_of(graph());
    const std::vector<std::pair<std::string, std::string>> faults{
        {"no C at all\n", "word.h:1:"},
        {"#define WORD (undeclared(), \"\")\n", "undeclared"},
        {"const char *unlinked(void);\n#define WORD unlinked()\n", "unlinked"}};
    for (const auto &[header, message] : faults) {
        folder.write("lib/word.h", header);
        const CommandResult result = run(graph());
        EXPECT_THAT(result, exits(3, message));
        EXPECT_EQ(result.out, "");
    }
    fs::remove(folder / "lib/word.h");
    EXPECT_THAT(run(graph()), exits(3, "word.h"));
}

TEST_F(Build, APortOfAnotherTypeDoesNotCompile)
{
    folder.write("sink.c",
                 "#include \"sink.gen.h\"\ndanbi_status sink_fire(const sink_kernel *k)\n"
                 "{ const int32_t *x = danbi_reserve_pop(k->in, 1); return x ? DANBI_OK : DANBI_DONE; }\n");
    for (const std::string type : {"i32", "u32", "f32"})
        EXPECT_THAT(run(GraphText()
                            .io("read", "", type)
                            .kernel("sink", "inputs = [{ name = 'in', type = '" + type + "' }]")
                            .queues("read > sink")),
                    exits(type == "i32" ? 0 : 3));
}

TEST_F(Build, AFileSavedDuringItsCompilationIsCompiledAgain)
{
    use_compiler(R"(case "$*" in *speak.c*) echo '#define WORD "saved"' > lib/word.h; esac)");
    EXPECT_EQ(output_of(graph()), "one 1 a");
    EXPECT_EQ(output_of(graph()), "saved 1 a");
}

TEST_F(Build, RunsAtOnceShareAnEmptyCache)
{
    const Words line = run_line(graph());
    std::list<Command> runs;
    for (int i = 0; i < 4; ++i)
        runs.emplace_back(line, here());
    for (Command &each : runs) {
        const CommandResult result = each.finish();
        EXPECT_EQ(result.out, "one 1 a") << result.err;
    }
}

TEST_F(Build, NothingIsWrittenBesideTheGraph)
{
    output_of(graph());
    std::vector<std::string> names;
    for (const fs::directory_entry &entry : fs::directory_iterator(folder.path()))
        names.push_back(entry.path().filename());
    EXPECT_THAT(names, ::testing::UnorderedElementsAre("cache", "graph.danbi", "lib", "quiet.c", "speak.c"));
}

TEST_F(Build, WorksWithNoHomeToCacheIn)
{
    environment = {"XDG_CACHE_HOME=/dev/null/cache", "HOME=/dev/null", "TMPDIR=" + folder.path().string()};
    EXPECT_EQ(output_of(graph()), "one 1 a");
}

TEST_F(Build, AMissingToolOrLibraryIsNamed)
{
    EXPECT_THAT(run(GraphText("libraries = ['absent-library']").kernel("quiet")), exits(3, "absent-library"));
    environment.emplace_back("CC=absent-compiler");
    EXPECT_THAT(run(graph()), exits(3, "absent-compiler"));
}

TEST_F(Build, AnInterruptedBuildLeavesNoCompiler)
{
    // The compiler's own child holds the FIFO open for as long as it lives.
    ASSERT_THAT(run_command({"mkfifo", "alive"}, here()), exits(0));
    use_compiler(R"(case "$*" in *speak.c*) sh -c 'echo started; exec sleep 1000' > alive; true; esac)");
    for (const auto &[signal, status] : {std::pair{SIGINT, 130}, {SIGKILL, 128 + SIGKILL}}) {
        Command watcher({"cat", "alive"}, here());
        Command command(run_line(graph()), here());
        ASSERT_TRUE(watcher.wait_for_output("started"));
        command.signal(signal);
        EXPECT_THAT(command.wait(), exits(status));
        EXPECT_THAT(watcher.wait(), exits(0));
    }
}

} // namespace
} // namespace danbi::test
