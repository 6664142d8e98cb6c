// When `danbi run` compiles, when it must not, and that it never runs anything stale.
#include "tests/support/danbi_test.h"

#include <csignal>
#include <functional>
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

TEST_F(Build, AFileThatIsSavedDuringItsCompilationAndThenRestoredIsCompiledAgain)
{
    output_of(graph());
    const fs::path script = folder.write("cc.sh", R"(case "$*" in *speak.c*) test -e once && rm once &&
        echo '#define WORD "two"' > lib/word.h && cc "$@" && echo '#define WORD "one"' > lib/word.h && exit; esac
        exec cc "$@")");
    environment.push_back("CC=sh " + script.string());
    folder.write("once", "");
    EXPECT_EQ(output_of(graph()), "two 1 a");
    EXPECT_EQ(output_of(graph()), "one 1 a");
}

TEST_F(Build, GraphsThatAreRunInTurnCompileNothing)
{
    use_compiler();
    folder.write("other.c", "#include \"other.gen.h\"\n"
                            "danbi_status other_fire(const other_kernel *k) { return DANBI_DONE; }\n");
    folder.write("quiet.c",
                 "#include \"quiet.gen.h\"\n#if __has_include(\"other.gen.h\")\n#include <fenv.h>\n"
                 "#endif\ndanbi_status quiet_fire(const quiet_kernel *k) { return DANBI_DONE; }\n");
    const std::vector graphs{graph(), graph().kernel("other"), graph("1", "a", "params.added = 1")};
    for (const GraphText &each : graphs)
        output_of(each);
    take_calls();
    for (const GraphText &each : graphs)
        EXPECT_EQ(output_of(each), "one 1 a");
    EXPECT_EQ(take_calls(), "");
}

TEST_F(Build, ADamagedCacheHealsItself)
{
    use_compiler();
    using Damage = std::function<void(const fs::path &)>;
    const Damage flip = [&](const fs::path &file) {
        std::string bytes = read_file(file);
        bytes[bytes.size() / 2] ^= 1;
        folder.write(file, bytes);
    };
    const std::vector<Damage> damages{
        flip, [](const fs::path &file) { fs::resize_file(file, fs::file_size(file) / 2); },
        [](const fs::path &file) { fs::permissions(file, fs::perms::owner_read); },
        [](const fs::path &file) {
            fs::remove(file);
            fs::create_directories(file / "below");
        }};
    const auto damage_and_run = [&](const Damage &damage, const Words &endings) {
        const std::vector<fs::path> paths(fs::recursive_directory_iterator(folder / "cache"), {});
        for (const fs::path &path : paths)
            for (const std::string &ending : endings)
                if (fs::is_regular_file(path) && path.parent_path().native().ends_with(ending))
                    damage(path);
        EXPECT_EQ(output_of(graph()), "one 1 a");
        take_calls();
        EXPECT_EQ(output_of(graph()), "one 1 a");
        EXPECT_EQ(take_calls(), "");
    };
    output_of(graph());
    for (const Damage &damage : damages) {
        damage_and_run(damage, {".program"});
        damage_and_run(damage, {".program", ".object", ".generated"});
        damage_and_run(damage, {""});
    }
}

TEST_F(Build, TheCacheAndTheHistoryAreForTheirOwnerAlone)
{
    environment.push_back("XDG_DATA_HOME=" + (folder / "cache").string() + "/data");
    const auto expect_private = [&] {
        EXPECT_THAT(run_in_shell("umask 0; exec \"$@\"", graph()), exits(0));
        EXPECT_TRUE(folder.has("cache/data/danbi/runs.db"));
        for (const fs::directory_entry &entry : fs::recursive_directory_iterator(folder / "cache"))
            EXPECT_EQ(entry.status().permissions() & ~fs::perms::owner_all, fs::perms::none) << entry;
    };
    expect_private();
    for (const char *name : {"cache/danbi", "cache/data/danbi", "cache/data/danbi/runs.db"})
        fs::permissions(folder / name, fs::perms::group_read | fs::perms::others_all, fs::perm_options::add);
    expect_private();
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
