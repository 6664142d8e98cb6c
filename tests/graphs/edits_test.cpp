// Edits keep every reference right.
#include "graphs/file/fragment.h"
#include "graphs/model/edits.h"
#include "graphs/model/names.h"
#include "tests/graphs/fixture.h"

namespace danbi::graphs {
namespace {

using Editing = Checking;

TEST_F(Editing, RenamingAnythingLeavesTheGraphValid)
{
    const Graph original = parsed(everything);
    const Kernel &mix = original.kernels[0];
    for (const auto &[id, expected] : std::vector<std::pair<ElementId, std::string>>{
             {mix.id, "fresh = [0, -10.5] # middle"},
             {mix.inputs[0].id, "issuer = \"mix.fresh\""},
             {mix.outputs[0].id, "servers = [\"mix.back\", \"mix.fresh\"]"},
             {mix.params[0].id, "params.fresh = \"$rate\" # in Hz"},
             {mix.buffers[0].id, "{ fresh = \"corners\" }"},
             {original.params[1].id, "\"$(2 * fresh)\""},
             {original.params[2].id, "\"$(window + fresh_count)\""},
             {original.records[0].id, "type = \"fresh\""},
             {original.records[0].fields[1].id, "{ x = [0, 0], fresh = 1 }, # the origin"},
             {original.buffers[0].id, "{ table = \"fresh\" }"},
             {original.stickies[0].id, "\"sticky.fresh\""},
         }) {
        graph = original;
        ASSERT_TRUE(rename_element(graph, id, "fresh")) << expected;
        EXPECT_EQ(problems(), "") << expected;
        EXPECT_TRUE(contains(write_graph(graph), expected));
    }
}

TEST_F(Editing, RefusesANameThatIsTakenOrNotAllowed)
{
    graph = parsed(everything);
    const Kernel &mix = graph.kernels[0];
    for (const auto &[id, name] :
         std::vector<std::pair<ElementId, std::string>>{{mix.id, "old"},
                                                        {mix.id, "2x"},
                                                        {mix.inputs[0].id, "out"},
                                                        {mix.inputs[0].id, "state"},
                                                        {mix.inputs[0].id, "table_count"},
                                                        {graph.records[0].id, "f32"},
                                                        {graph.inputs[0].id, "out"},
                                                        {graph.queues[0].id, "q"}})
        EXPECT_FALSE(rename_element(graph, id, name)) << name;
    EXPECT_EQ(graph, parsed(everything));
    EXPECT_EQ(rename_fault(graph, mix.inputs[0].id, "in"), "");
}

TEST_F(Editing, KernelsThatShareAFunctionKeepSharingIt)
{
    graph = parsed(replaced(pipeline, "\"sink.in\"", "'twin.in'") +
                   block("twin", "1", "1", "function = 'square'") + queue("twin.out", "sink.in"));
    rename_element(graph, graph.kernels[1].id, "power");
    rename_element(graph, graph.kernels[1].inputs[0].id, "x");
    EXPECT_EQ(problems(), "");
    EXPECT_EQ(result.plan->functions.size(), 3U);
    EXPECT_EQ(graph.queues[1].to.text(), "twin.x");
}

TEST_F(Editing, RemovesWhatHangsOnAnElement)
{
    graph = parsed(everything);
    remove_elements(graph, std::vector{graph.kernels[0].inputs[1].id, graph.buffers[0].id});
    EXPECT_EQ(graph.queues.size(), 1U);
    EXPECT_EQ(graph.tickets.at(0).servers, (std::vector<PortRef>{{"mix", "out"}}));
    EXPECT_TRUE(graph.kernels[0].buffers.empty());

    remove_elements(graph, std::vector{graph.kernels[0].id});
    EXPECT_TRUE(graph.queues.empty() && graph.tickets.empty() && graph.inputs[0].to.empty());
    EXPECT_EQ(write_graph(graph).find("mix"), std::string::npos);
}

TEST_F(Editing, ForeseesACycle)
{
    graph = parsed(pipeline);
    EXPECT_TRUE(would_close_cycle(graph, "sink", "source"));
    EXPECT_TRUE(would_close_cycle(graph, "square", "square"));
    EXPECT_FALSE(would_close_cycle(graph, "source", "sink"));
    EXPECT_FALSE(would_close_cycle(graph, "sink", "source", graph.queues[0].id));
    graph.queues[1].feedback = true;
    EXPECT_FALSE(would_close_cycle(graph, "sink", "source"));
}

TEST_F(Editing, MakesNamesThatAreFreeAndAllowed)
{
    graph = parsed(everything);
    EXPECT_EQ(unique_name(graph.kernels, "mix"), "mix2");
    graph.kernels[1].name = "stage7";
    EXPECT_EQ(unique_name(graph.kernels, "stage7"), "stage8");
    EXPECT_EQ(unique_name(graph.kernels, "3 low-pass!"), "n3_low_pass");
    for (const char *wanted : {"in", "int", "table_count", "danbi_x", "__x", "", "단비"}) {
        const std::string name = unique_field_name(graph.kernels[0], wanted);
        EXPECT_EQ(rename_fault(graph, graph.kernels[0].outputs[0].id, name), "") << wanted;
    }
}

TEST_F(Editing, APastedCopyGetsNewNamesAndSharesTheRest)
{
    graph = parsed(everything);
    const std::string text =
        copy_fragment(graph, std::vector{graph.kernels[0].id, graph.kernels[1].id, graph.inputs[0].id});
    EXPECT_TRUE(contains(text, "# The heart."));
    EXPECT_EQ(problems_of(text), "");

    graph = parsed(everything);
    EXPECT_EQ(insert_elements(graph, *read_fragment(text), {0, 300}).size(), 5U);
    EXPECT_EQ(problems(), "");
    EXPECT_EQ(listed(names_in(graph.kernels)), "mix, old, mix2 and old2");
    EXPECT_EQ(graph.kernels[3].position, (Point{320, 300}));
    EXPECT_EQ(result.plan->functions.size(), 2U);
    EXPECT_EQ(graph.params.size() + graph.records.size() + graph.buffers.size(), 5U);

    graph = parsed("[[type]]\nname = 'point'\nfields = [{ name = 'other', type = 'u8' }]");
    insert_elements(graph, *read_fragment(text), {});
    EXPECT_EQ(problems(), "");
    EXPECT_EQ(graph.buffers.at(0).type, "point2");
}

TEST_F(Editing, OnlyAPieceOfAGraphIsAFragment)
{
    EXPECT_FALSE(read_fragment("hello"));
    EXPECT_FALSE(read_fragment("x = 1"));
    EXPECT_TRUE(read_fragment(block("a", "", "1") + queue("a.out", "elsewhere.in"))->queues.empty());
}

TEST_F(Editing, AnExtractedSubgraphUnfoldsToTheSameGraph)
{
    const auto queues_of = [](const Plan &plan) {
        std::vector<std::string> lines;
        for (const PlanQueue &each : plan.queues) {
            const auto local = [](const PortRef &end) { return end.text().substr(end.text().find('/') + 1); };
            lines.push_back(local(each.from) + local(each.to) + write_value(each.initial) +
                            (each.capacity ? "c" : ""));
        }
        std::ranges::sort(lines);
        return lines;
    };
    for (const std::string &text :
         {everything, pipeline + block("tap", "'$n'", "") + queue("source.out", "tap.in")}) {
        const Plan whole = plan_of(text);
        for (unsigned chosen = 1; chosen < 1U << whole.kernels.size(); ++chosen) {
            graph = parsed(text);
            std::vector<ElementId> ids;
            for (std::size_t i = 0; i < graph.kernels.size(); ++i)
                if (chosen >> i & 1)
                    ids.push_back(graph.kernels[i].id);
            const std::string file = std::to_string(new_id()) + ".danbi";
            folder.write(file, write_graph(extract_subgraph(graph, ids, "part", "./" + file)));
            ASSERT_EQ(problems(), "");
            EXPECT_EQ(queues_of(*result.plan), queues_of(whole));
        }
    }
}

} // namespace
} // namespace danbi::graphs
