// Whatever changes among the headers and libraries that a kernel could get, `danbi run` runs the new code.
#include "tests/support/danbi_test.h"

namespace danbi::test {
namespace {

namespace fs = std::filesystem;

class NoOldCode : public DanbiTest {
protected:
    NoOldCode()
    {
        environment = {"XDG_CACHE_HOME=" + (folder / "cache").string(),
                       "PKG_CONFIG_PATH=" + folder.path().string()};
        set_flags("", "");
    }

    void set_flags(const std::string &compile, const std::string &link) const
    {
        folder.write("answer.pc", "Name: answer\nDescription: x\nVersion: 1\nCflags: " + compile +
                                      "\nLibs: " + link + "\n");
    }

    void write_kernel(const std::string &start) const
    {
        folder.write("ask.c", "#include \"ask.gen.h\"\n#include <stdio.h>\n" + start + R"(
            danbi_status ask_fire(const ask_kernel *k) { printf("%d", ANSWER); return DANBI_DONE; })");
    }

    void write_header(const fs::path &name, int answer) const
    {
        folder.write(name, "#define ANSWER " + std::to_string(answer) + "\n");
    }

    void shell(const std::string &script) const
    {
        ASSERT_THAT(run_command({"sh", "-ec", script}, here()), exits(0));
    }

    // Makes answer.o, and runs `script` on it.
    void make_library(int answer, const std::string &script) const
    {
        write_kernel("int answer(void);\n#define ANSWER answer()");
        folder.write("answer.c", "int answer(void) { return " + std::to_string(answer) + "; }\n");
        shell("cc -fPIC -c answer.c; " + script);
    }

    // The second run shows that the cache holds the answer, so that the next change has something to outdate.
    int answer(bool is_cached = true) const
    {
        const GraphText graph = GraphText("libraries = ['answer']").kernel("ask");
        const std::string first = output_of(graph);
        const CommandResult second = run(graph);
        EXPECT_EQ(second.out, first);
        EXPECT_EQ(second.err.find("Compiling") == std::string::npos, is_cached) << second.err;
        return first.empty() ? -1 : std::stoi(first);
    }
};

TEST_F(NoOldCode, AHeaderThatAppearsEarlierOnThePath)
{
    set_flags("-Iflagged", "");
    environment.insert(environment.end(), {"CPATH=first:second", "C_INCLUDE_PATH=system"});
    for (const char *start : {"#include \"deep/a.h\"", "#define NAME \"deep/a.h\"\n#include NAME"}) {
        shell("rm -rf system second first flagged deep");
        write_kernel(start);
        int number = 0;
        for (const fs::path place : {"system", "second", "first", "flagged", "."}) {
            write_header(place / "deep/a.h", ++number);
            EXPECT_EQ(answer(), number) << place;
        }
        shell("rm deep/a.h");
        EXPECT_EQ(answer(), 4);
    }
}

TEST_F(NoOldCode, AHeaderThatIsOnlyTestedFor)
{
    for (const std::string name : {"\"a.h\"", "NAME"}) {
        write_kernel("#define NAME \"a.h\"\n#if __has_include(" + name +
                     ")\n#define ANSWER 2\n#else\n#define ANSWER 1\n#endif");
        fs::remove(folder / "a.h");
        EXPECT_EQ(answer(name != "NAME"), 1);
        folder.write("a.h", "");
        EXPECT_EQ(answer(name != "NAME"), 2);
    }
}

TEST_F(NoOldCode, AFolderOfSystemHeadersWhoseLinkIsMoved)
{
    write_kernel("#include <a.h>");
    environment.push_back("C_INCLUDE_PATH=" + (folder / "current").string());
    for (const int version : {1, 2})
        write_header(std::to_string(version) + "/a.h", version);
    for (const int version : {1, 2}) {
        shell("ln -sfn " + std::to_string(version) + " current");
        EXPECT_EQ(answer(), version);
    }
}

TEST_F(NoOldCode, AFileOfFlags)
{
    write_kernel("");
    environment.emplace_back("CC=cc @flags");
    for (const int number : {1, 2}) {
        folder.write("flags", "-DANSWER=" + std::to_string(number));
        EXPECT_EQ(answer(), number);
    }
}

TEST_F(NoOldCode, AFileThatTheAssemblerReads)
{
    write_kernel(R"(__asm__(".pushsection .rodata; byte: .incbin \"byte\"; .popsection");
                    extern const char byte[];
                    #define ANSWER byte[0])");
    for (const char letter : {'a', 'b'}) {
        folder.write("byte", std::string(1, letter));
        EXPECT_EQ(answer(false), letter);
    }
}

TEST_F(NoOldCode, ALibraryThatIsRebuiltWithItsOldSizeAndAge)
{
    const std::vector<std::pair<std::string, std::string>> ways{
        {"-L. -lanswer", "ar rc libanswer.a answer.o; touch -d 2001-01-01 libanswer.a"},
        {"answer.o", "touch -d 2001-01-01 answer.o"},
        {"-L. -lthin", "test -e libthin.a || ar rcT libthin.a answer.o"}};
    for (const auto &[flags, script] : ways) {
        set_flags("", flags);
        for (const int number : {1, 2}) {
            make_library(number, script);
            EXPECT_EQ(answer(), number) << flags;
        }
    }
}

TEST_F(NoOldCode, ALibraryThatAppearsEarlierOnThePath)
{
    set_flags("", "-Lflagged -Wl,-rpath,flagged -lanswer");
    environment.emplace_back("LIBRARY_PATH=first:second");
    int number = 0;
    for (const char *script :
         {"mkdir second; ar rc second/libanswer.a answer.o", "mkdir first; ar rc first/libanswer.a answer.o",
          "mkdir flagged; ar rc flagged/libanswer.a answer.o",
          "cc -shared -o flagged/libanswer.so answer.o"}) {
        make_library(++number, script);
        EXPECT_EQ(answer(), number) << script;
    }
}

TEST_F(NoOldCode, ASharedLibraryOfANewVersion)
{
    set_flags("", "-L. -Wl,-rpath,. -lanswer");
    for (const int version : {1, 2}) {
        make_library(version,
                     "name=libanswer.so." + std::to_string(version) +
                         "; cc -shared -Wl,-soname,$name -o $name answer.o; ln -sf $name libanswer.so");
        EXPECT_EQ(answer(), version);
    }
}

TEST_F(NoOldCode, ARelativeFolderFromAnotherWorkingDirectory)
{
    write_kernel("#include <a.h>");
    environment.emplace_back("CPATH=include");
    write_header("include/a.h", 1);
    write_header("elsewhere/include/a.h", 2);
    EXPECT_EQ(answer(), 1);
    CommandOptions elsewhere = here();
    elsewhere.folder /= "elsewhere";
    EXPECT_EQ(run_danbi({"run", "../graph.danbi"}, elsewhere).out, "2");
}

} // namespace
} // namespace danbi::test
