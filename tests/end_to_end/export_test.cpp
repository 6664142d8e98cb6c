// An export builds and runs with nothing but itself. It compiles the runtime, so one graph tries it all.
#include "tests/end_to_end/graphs.h"

#include <array>

#include <sys/socket.h>
#include <unistd.h>

namespace danbi::test {
namespace {

namespace fs = std::filesystem;

using Export = EndToEnd;

// All that a program says to a viewer which asks for its graph.
std::string told_to_a_viewer(Words command, const CommandOptions &options)
{
    constexpr std::string_view commands = "graph\ncancel\n";
    std::array<int, 2> sockets{};
    EXPECT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets.data()), 0);
    EXPECT_EQ(write(sockets[0], commands.data(), commands.size()), commands.size());
    command.insert(command.end(), {"--paused", "--monitor-fd", std::to_string(sockets[1])});
    const Command run(command, options);
    close(sockets[1]);
    std::string text;
    std::array<char, 4096> bytes;
    for (ssize_t count = 0; (count = read(sockets[0], bytes.data(), bytes.size())) > 0;)
        text.append(bytes.data(), count);
    close(sockets[0]);
    return text;
}

TEST_F(Export, DanbiRunCarriesThePresentGraphWithoutCompilingIt)
{
    const GraphText graph = GraphText().io("read", "").io("write", "").queues("read > write");
    folder.write("cc", "#!/bin/sh\necho used >>log\nexec cc \"$@\"\n");
    fs::permissions(folder / "cc", fs::perms::owner_all);
    environment = {"CC=" + (folder / "cc").string()};
    ASSERT_THAT(run(graph), exits(0));
    ASSERT_TRUE(fs::remove(folder / "log"));

    const Words moved = run_line(std::string(graph) + "[layout]\nread = [120, 340]\n");
    EXPECT_THAT(told_to_a_viewer(moved, here()), HasSubstr("read = [120, 340]"));
    EXPECT_FALSE(folder.has("log"));
}

// Every kind of kernel, with names that mean something to make, CMake or a shell.
class AwkwardExport : public EndToEnd {
protected:
    void SetUp() override;
    void expect_it_works(const Words &build) const;
    CommandResult build_with(const Words &command) const;

    const std::string name = "it's \"비\"; ${A} $<B> #1 100%: =";
    std::string place = "moved here";
};

void AwkwardExport::SetUp()
{
    const std::string block = "inputs = [{ name = 'in', type = 'i64', pop = 1 }]\n"
                              "outputs = [{ name = 'out', type = 'i64', push = 1 }]\n";
    const auto map = [](const std::string &header, const std::string &item) {
        return "#include \"map.gen.h\"\n#include " + header +
               "\ndanbi_status map_fire(const map_kernel *k, size_t n) {\n" +
               "for (size_t i = 0; i < n; ++i) k->out[i] = " + item + ";\nreturn DANBI_OK; }\n";
    };
    fs::create_directories(folder / "origin/graphs");
    fs::copy(source_folder() / "tests/end_to_end/kernels/main.c", folder / "origin/graphs/paper's; $(x).c");
    folder.write("origin/common/square.h", "#include \"a:b/50%;#비.h\"\n#define SQUARE(x) TIMES(x, x)\n");
    folder.write("origin/common/a:b/50%;#비.h",
                 "#include <zlib.h>\n#define TIMES(a, b) ((a) * (b) * !!zlibVersion())\n");
    folder.write("origin/common/a_b/50___비.h", "#define ZERO 0\n");
    folder.write("origin/graphs/map.c", map("\"../common/square.h\"\n#include \"../common/a_b/50___비.h\"",
                                            "SQUARE(k->in[i]) + ZERO"));
    folder.write("origin/graphs/sub/map.c",
                 map("<math.h>", "k->in[i] * k->params.gain + lround(cbrt(k->bias[0]))"));
    folder.write("origin/graphs/sub/bias.u8", "\x08");
    folder.write("origin/graphs/sub/scale.danbi",
                 GraphText("[params]\ngain = 1")
                     .table("buffer", "name = 'bias'\ntype = 'u8'\nfile = 'bias.u8'")
                     .kernel("map", block + "params.gain = '$gain'\nbuffers.bias = 'bias'")
                     .table("input", "name = 'in'\nto = ['map.in']")
                     .table("output", "name = 'out'\nfrom = 'map.out'"));
    folder.write(
        "origin/graphs/top.danbi",
        GraphText("name = '''" + name +
                  "'''\nlibraries = ['zlib']\n[params]\ninput = 'ramp.i64'\n"
                  "gain = { type = 'i64', value = 10, note = 'How loud' }")
            .table("buffer", "name = 'offsets'\ntype = 'i16'\nvalues = [0, 100]")
            .io("read", "$input", "i64")
            .kernel("map", block)
            .kernel("main",
                    "style = 'paper'\nsource = \"paper's; $(x).c\"\nbuffers.offsets = 'offsets'\n"
                    "inputs = [{ name = 'in', type = 'i64' }]\noutputs = [{ name = 'out', type = 'i64' }]")
            .kernel("scale", "use = './sub/scale.danbi'\nparams.gain = '$gain'")
            .io("write", "-", "i64")
            .queues("read > map > main > scale > write"));
    ASSERT_THAT(danbi({"export", "origin/graphs/top.danbi", "first"}), exits(0));
    fs::remove_all(folder / "origin");
    fs::rename(folder / "first", folder / place);
    // A checkout in /danbi is not include/danbi.
    const std::string origins =
        "(?<!\\w)(\\Q" + folder.path().string() + "\\E|\\Q" + source_folder().string() + "\\E)";
    EXPECT_THAT(run_command({"grep", "-rlP", origins, place}, here()), exits(1));
}

CommandResult AwkwardExport::build_with(const Words &command) const
{
    CommandOptions building{.folder = folder / place, .timeout = std::chrono::minutes(9)};
    building.environment = {"CMAKE_CXX_COMPILER_LAUNCHER=" + std::string(CCACHE_PROGRAM),
                            "CCACHE_BASEDIR=" + folder.path().string(), "CCACHE_NOHASHDIR=1",
                            "CFLAGS=-Wextra -Werror", "CXXFLAGS=-Wall -Wextra -Werror"};
    return run_command(command, building);
}

void AwkwardExport::expect_it_works(const Words &build) const
{
    ASSERT_THAT(build_with(build), exits(0));
    const std::string program = place + "/build/" + name;
    const Items input = sequence(0, 4);
    folder.write("ramp.i64", bytes_of(input));
    EXPECT_EQ(items_in(run_command({program}, here()).out), (Items{1012, 1032, 1052}));
    EXPECT_EQ(items_in(run_command({program, "--param", "gain=1", "--workers", "3"}, here()).out),
              (Items{103, 105, 107}));
    const CommandResult help = run_command({program, "--help"}, here());
    EXPECT_THAT(help.out + help.err, HasSubstr("How loud"));
    EXPECT_THAT(
        told_to_a_viewer({program}, here()),
        ::testing::AllOf(HasSubstr("top.danbi"), HasSubstr("bias.u8"), HasSubstr("packs/io/pack.toml")));
    EXPECT_THAT(run_command({"ldd", program}, here()).out, Not(HasSubstr("Qt")));

    EXPECT_THAT(build_with(build).out, Not(HasSubstr(".o")));
    folder.write(place + "/kernels/common/2_a_b/2_50___비.h", "#define TIMES(a, b) ((a) + (b))\n");
    ASSERT_THAT(build_with(build), exits(0));
    EXPECT_EQ(items_in(run_command({program}, here()).out), (Items{1022, 1022, 1022}));
}

TEST_F(AwkwardExport, BuildsWithCMake)
{
    const std::string makefile = folder.read(place + "/Makefile");
    EXPECT_THAT(build_with({"cmake", "."}), exits(1, "-B build"));
    EXPECT_EQ(folder.read(place + "/Makefile"), makefile);
    fs::remove(folder / place / "CMakeCache.txt");

    ASSERT_THAT(build_with({"cmake", "-B", "build"}), exits(0));
    expect_it_works({"cmake", "--build", "build", "--parallel", "2"});
}

TEST_F(AwkwardExport, BuildsWithMakeAndClang)
{
    fs::rename(folder / place, folder / name);
    place = name;
    Words make{"make", "-j2", "CC=clang", "CXX=" + std::string(CCACHE_PROGRAM) + " clang++",
               "CXXFLAGS=-O0 -Wall -Wextra -Werror"};
    expect_it_works(make);

    make.emplace_back("NATIVE=1");
    EXPECT_THAT(build_with(make).out, ::testing::AllOf(HasSubstr("-march=native"), Not(HasSubstr(".cpp"))));
    EXPECT_THAT(build_with({"make", "PKG_CONFIG=false"}), exits(2, "needs zlib"));
    EXPECT_THAT(build_with({"make", "clean"}), exits(0));
    EXPECT_TRUE(fs::is_empty(folder / place / "build"));
}

} // namespace
} // namespace danbi::test
