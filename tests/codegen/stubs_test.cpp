// Stubs of every shape, and the code generated around them, compile without a warning, run and end.
#include "codegen/stubs.h"
#include "graphs/file/reader.h"
#include "tests/support/danbi_test.h"

namespace danbi::test {
namespace {

// "in:f32 k:i8" as the list of a block kernel's ports with this `rate`, or of a dynamic kernel's.
std::string ports(const std::string &side, const std::string &list, const std::string &rate = {})
{
    std::string text = side + " = [";
    std::istringstream words(list);
    for (std::string name, type; std::getline(words >> std::ws, name, ':') && words >> type;)
        text += "{ name = '" + name + "', type = '" + type + "'" + (rate.empty() ? "" : ", " + rate) + " }, ";
    return text + "]\n";
}

class Stubs : public DanbiTest {
protected:
    // What the stubs print, which must not depend on the compiler.
    std::string stub_and_run(std::string_view graph)
    {
        folder.write("graph.danbi", graph);
        EXPECT_THAT(danbi({"stubs", "graph.danbi"}), exits(0));
        environment = {"CC=gcc -Wextra -Werror"};
        std::string output = output_of(graph);
        environment = {"CC=clang -Wextra -Werror"};
        EXPECT_EQ(output_of(graph), output);
        return output;
    }
};

TEST_F(Stubs, ASourceCountsAndTheOthersPassItOn)
{
    const std::string dynamic = ports("inputs", "in:u8") + ports("outputs", "out:u8");
    for (const std::string source : {"block", "dynamic"})
        EXPECT_EQ(
            stub_and_run(GraphText()
                             .kernel(source, ports("outputs", "out:u8", source == "block" ? "push = 1" : ""))
                             .kernel("exp", ports("inputs", "in:u8", "pop = 2, peek = 3") +
                                                ports("outputs", "out:u8", "push = 2") + "parallel = true")
                             .kernel("main", dynamic + "parallel = true")
                             .kernel("div", dynamic + "parallel = true\nstyle = 'paper'")
                             .io("write", "-")
                             .queues(source + " > exp > main > div > write")),
            std::string("\0\0\2\2\4\4\6\6", 8));
}

TEST_F(Stubs, AKernelWithALiveParameterIsToldOfItsHooks)
{
    const std::string live =
        "params = { a = { value = [1], live = true }, b = { value = '$b', live = true } }";
    stub_and_run("[params]\nb = { value = 'x', choices = ['x', 'y'] }\n[[kernel]]\nname = 'maker'\n" +
                 ports("outputs", "out:u8", "push = 1") + live + "\n[[kernel]]\nname = 'sink'\n" +
                 ports("inputs", "in:u8") + "[[queue]]\nfrom = 'maker.out'\nto = 'sink.in'\n");
    EXPECT_THAT(folder.read("maker.c"), testing::HasSubstr("maker_check_change(const maker_kernel *k)"));
    EXPECT_THAT(folder.read("sink.c"), testing::Not(testing::HasSubstr("_change")));
}

TEST_F(Stubs, TypesMayBeMixedAndFunctionsMayShareAFile)
{
    const std::string mixed = "k:point n:cf32 i:u64";
    const std::string shared = "source = 'deep/all.c'\n";
    stub_and_run(GraphText()
                     .table("type", "name = 'point'\nfields = [{ name = 'xy', type = 'cf64', count = 2 }]")
                     .kernel("maker", shared + ports("outputs", mixed, "push = 3") + "firings = 50")
                     .kernel("mixer", shared + ports("inputs", mixed) + ports("outputs", "a:f32 b:point"))
                     .kernel("turner", shared + ports("inputs", "in:f32", "pop = 1") +
                                           ports("outputs", "out:point", "push = 1"))
                     .kernel("sink", shared + ports("inputs", "a:point b:point", "pop = 1"))
                     .kernel("alone", shared + "params = { a = 1, b = [0.5], c = 'x', d = true }")
                     .kernel("paper_source", "style = 'paper'\n" + ports("outputs", "out:point"))
                     .kernel("paper_sink", "style = 'paper'\n" + ports("inputs", "in:point"))
                     .kernel("paper_alone", "style = 'paper'")
                     .queues("maker.k > mixer.k")
                     .queues("maker.n > mixer.n")
                     .queues("maker.i > mixer.i")
                     .queues("mixer.a > turner > sink.a")
                     .queues("mixer.b > sink.b")
                     .queues("paper_source > paper_sink"));
    EXPECT_THAT(folder.read("deep/all.c"), AllOf(HasSubstr("maker_fire"), HasSubstr("alone_fire")));
}

TEST_F(Stubs, AWorkListWithDrawnTicketsEnds)
{
    EXPECT_EQ(stub_and_run(GraphText()
                               .kernel("source", ports("outputs", "out:u8"))
                               .kernel("admit", ports("inputs", "back:u8 in:u8") +
                                                    ports("outputs", "data:u8 sizes:u8"))
                               .kernel("work", ports("inputs", "data:u8 sizes:u8") +
                                                   ports("outputs", "again:u8 out:u8") + "parallel = true")
                               .table("ticket", "issuer = 'work.sizes'\nservers = ['work.data', 'work.out']")
                               .io("write", "-")
                               .queues("source > admit")
                               .queues("admit.data > work.data")
                               .queues("admit.sizes > work.sizes")
                               .queues("work.again > admit.back", "feedback = true")
                               .queues("work > write"))
                  .size(),
              10U);
}

TEST_F(Stubs, ReachIntoSubgraphsAndNeverOverwrite)
{
    folder.write("parts/part.danbi", GraphText().kernel("inner"));
    folder.write("graph.danbi", GraphText().kernel("outer").kernel("part", "use = './parts/part.danbi'"));
    folder.write("outer.c", "");
    EXPECT_THAT(danbi({"stubs", "graph.danbi"}), exits(0, "parts/inner.c"));
    EXPECT_EQ(folder.read("outer.c"), "");
    EXPECT_THAT(folder.read("parts/inner.c"), HasSubstr("inner_fire"));
}

TEST_F(Stubs, OneCanBeWrittenWhileTheGraphHasErrors)
{
    const graphs::Graph graph =
        graphs::read_graph(GraphText().kernel("unwired", ports("inputs", "in:f32")).kernel("other"))
            .graph.value();
    graphs::CheckContext context(folder / "graph.danbi", folder / "no packs");
    const graphs::CheckResult checked = graphs::check(graph, context);
    ASSERT_FALSE(checked.plan);
    EXPECT_THAT(codegen::write_stub(graph, checked, graph.kernels[0].id).written,
                ::testing::ElementsAre(folder / "unwired.c"));
    EXPECT_THAT(folder.read("unwired.c"), HasSubstr("danbi_reserve_pop(k->in, 1)"));
}

} // namespace
} // namespace danbi::test
