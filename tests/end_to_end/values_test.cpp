// Names, text and numbers reach C unchanged, however awkward they are.
#include "tests/end_to_end/graphs.h"

namespace danbi::test {
namespace {

class Values : public EndToEnd {
protected:
    Values() { environment = {"CC=cc -Wextra -Werror"}; }

    // A function with no ports whose one firing is `body`.
    void write_kernel(const std::string &function, const std::string &body,
                      const std::string &place = "") const
    {
        folder.write(place + function + ".c", "#include \"" + function +
                                                  ".gen.h\"\n#include <stdio.h>\ndanbi_status " + function +
                                                  "_fire(const " + function + "_kernel *k) { (void)k; " +
                                                  body + " return DANBI_DONE; }\n");
    }
};

TEST_F(Values, TextStaysText)
{
    const std::string text = "q\"\\n %n */ // ?\?/ 비 $HOME $(x) `x`=,\t\n#error";
    write_kernel("show", R"(printf("%s|%s", k->params.given, k->params.own);)");
    const std::string quoted = "'''" + text + "'''";
    const GraphText graph =
        GraphText("note = " + quoted + "\nname = " + quoted + "\n[params]\ntext = { value = " + quoted +
                  ", type = 'string', note = " + quoted + " }")
            .kernel("show", "params = { given = '$text', own = '$$5' }");
    EXPECT_EQ(output_of(graph), text + "|$5");
    EXPECT_EQ(output_of(graph, {"--param", "text=--" + text}), "--" + text + "|$5");
}

TEST_F(Values, NumbersAndArraysAreExact)
{
    write_kernel("show", R"(
        printf("%a %a %lld %d %zu:%a %zu:%g", k->params.real, k->params.mixed, (long long)k->params.whole, k->params.flag,
               k->params.taps_count, k->params.taps[1], k->params.roots_count, __imag__ k->params.roots[1]);)");
    const GraphText graph =
        GraphText("[params]\nreal = 5e-324\nn = 7\ntaps = { type = 'f32[]', value = [1, 0.1] }")
            .kernel("show",
                    "[kernel.params]\nreal = '$real'\nmixed = '$(n / 2 + -taps_count * 0.25)'\nflag = true\n"
                    "whole = -9223372036854775808\ntaps = '$taps'\n"
                    "roots = { type = 'cf64[]', value = [1, [2, -3]] }");
    EXPECT_EQ(output_of(graph),
              "0x0.0000000000001p-1022 0x1.4p+1 -9223372036854775808 1 2:0x1.99999ap-4 2:-3");
    EXPECT_THAT(output_of(graph, {"--param", "taps=0,2,4"}),
                HasSubstr("0x1.2p+1 -9223372036854775808 1 3:0x1p+1"));
}

TEST_F(Values, RecordsInABufferKeepEveryField)
{
    write_kernel("show", R"(
        const outer *item = &k->table[1];
        printf("%zu %g %g %g %d", k->table_count, item->parts[1].z[0], item->parts[0].z[1], __imag__ item->c, item->tag);)");
    EXPECT_EQ(
        output_of(GraphText()
                      .table("type",
                             "name = 'outer'\nfields = [{ name = 'tag', type = 'i8' }, "
                             "{ name = 'parts', type = 'graph', count = 2 }, { name = 'c', type = 'cf32' }]")
                      .table("type", "name = 'graph'\nfields = [{ name = 'z', type = 'f32', count = 2 }]")
                      .table("buffer",
                             "name = 'wire'\ntype = 'outer'\nvalues = [{}, "
                             "{ tag = -128, parts = [{ z = [0, -inf] }, { z = [1e30, nan] }], c = [1, 2] }]")
                      .kernel("show", "buffers.table = 'wire'")),
        "2 1e+30 -inf 2 -128");
}

TEST_F(Values, KernelsMayBearTheNamesOfTheCLibraryAndOfTheWiring)
{
    GraphText graph =
        GraphText().io("read", "", "u8", "source").io("write", "", "u8", "sink").queues("source > sink");
    const Words names{"main", "exp", "read", "sem", "mtx", "add", "fire", "wire", "io_read", "io_read_u8"};
    for (const std::string &name : names) {
        write_kernel(name, "puts(\"<" + name + ">\");");
        graph.kernel(name);
    }
    const std::string output = output_of(graph);
    for (const std::string &name : names)
        EXPECT_THAT(output, HasSubstr('<' + name + '>'));
}

TEST_F(Values, TwoGraphsMayEachHaveAFunctionOfOneName)
{
    write_kernel("greet", "puts(\"outer\");");
    write_kernel("greet", "printf(\"inner %g\\n\", k->params.level);", "inner/");
    folder.write("inner/part.danbi", GraphText().kernel("greet", "params.level = 1.5"));
    const std::string output =
        output_of(GraphText().kernel("greet").kernel("part", "use = './inner/part.danbi'"));
    EXPECT_THAT(output, ::testing::AllOf(HasSubstr("outer\n"), HasSubstr("inner 1.5\n")));
}

TEST_F(Values, AGraphFromWindowsRunsInAFolderOfAnyName)
{
    const std::string place = "비 (l'été) #1 $x 50%/";
    write_kernel("show", "puts(k->params.log_path);", place);
    folder.write(
        place + "two words.danbi",
        "\xef\xbb\xbf"
        "format = 1\r\n[params]\r\nlog = 'a.log'\r\n[[kernel]]\r\nname = 'show'\r\nparams.log_path = '$log'");
    const CommandResult first = danbi({"run", place + "two words.danbi"});
    EXPECT_THAT(first, exits(0, "Compiling"));
    EXPECT_EQ(first.out, (folder / place / "a.log\n").string());

    const CommandResult second = danbi({"run", place + "two words.danbi", "--param", "log=b.log"});
    EXPECT_THAT(second.err, Not(HasSubstr("Compiling")));
    EXPECT_EQ(second.out, "b.log\n");
}

TEST_F(Values, AParameterWithNoDefaultMustBeGiven)
{
    write_kernel("show", "puts(k->params.word);");
    const GraphText graph =
        GraphText("[params]\nword = { type = 'string' }").kernel("show", "params.word = '$word'");
    EXPECT_THAT(run(graph), exits(2, "--param word="));
    EXPECT_EQ(output_of(graph, {"--param", "word="}), "\n");
}

TEST_F(Values, ABadParameterIsNamed)
{
    write_kernel("show", "");
    const GraphText graph =
        GraphText("[params]\ncount = 1\nratio = 0.5").kernel("show", "params.x = '$(8 / count)'");
    for (const char *assignment :
         {"count=0.5", "count=18446744073709551616", "ratio=fast", "cuont=1", "count"})
        EXPECT_THAT(run(graph, {"--param", assignment}), exits(2, std::string(assignment, 5)));
    EXPECT_THAT(run(graph, {"--param", "count=0"}), exits(2, "zero"));
}

} // namespace
} // namespace danbi::test
