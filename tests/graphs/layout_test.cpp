// Layout with Graphviz and without it, and DOT text.
#include "graphs/layout/dot_text.h"
#include "graphs/layout/layout.h"
#include "tests/graphs/fixture.h"
#include "tests/support/command.h"

namespace danbi::graphs {
namespace {

Size size_of(const Node &node)
{
    return {100 + 20.0 * static_cast<double>(node.name.size()), 90};
}

void expect_no_overlap(const Graph &graph)
{
    std::vector<const Node *> nodes;
    for_each_node_list(graph, [&](const auto &list) {
        for (const Node &node : list)
            nodes.push_back(&node);
    });
    const auto is_before = [](const Node &a, const Node &b) {
        return a.position.value().x + size_of(a).width <= b.position.value().x ||
               a.position->y + size_of(a).height <= b.position->y;
    };
    for (const Node *a : nodes)
        for (const Node *b : nodes)
            EXPECT_TRUE(a == b || is_before(*a, *b) || is_before(*b, *a))
                << a->name << " overlaps " << b->name;
}

// A program that stands in for Graphviz.
LayoutOptions with_script(const test::TempFolder &folder, const std::string &name, const std::string &script)
{
    std::filesystem::permissions(folder.write(name, "#!/bin/sh\n" + script),
                                 std::filesystem::perms::owner_all);
    return {.dot = folder / name, .time_limit = std::chrono::minutes(1)};
}

const LayoutOptions patient{.time_limit = std::chrono::minutes(1)};

const std::string branching =
    pipeline + block("side", "1", "1") + queue("source.out", "side.in") + queue("side.out", "sink.b") +
    queue("sink.out", "source.in", "feedback = true") + "[[sticky]]\nname = 's'\n[[buffer]]\nname = 'b'";

TEST(Layout, RunsFromLeftToRightWhateverGraphvizDoes)
{
    const test::TempFolder folder;
    LayoutOptions late = with_script(folder, "late", "exec sleep 1000");
    late.time_limit = std::chrono::milliseconds(20);
    for (const LayoutOptions &options :
         {patient, LayoutOptions{.dot = folder / "absent"}, late, with_script(folder, "failing", "exit 1"),
          with_script(folder, "garbled", "echo '{\"objects\": [1]}'")}) {
        Graph graph = parsed(branching);
        tidy(graph, size_of, options);
        expect_no_overlap(graph);
        for (const Queue &each : graph.queues) {
            const Kernel &from = *find_name(graph.kernels, each.from.kernel),
                         &to = *find_name(graph.kernels, each.to.kernel);
            EXPECT_EQ(from.position->x + size_of(from).width < to.position->x, !each.feedback) << options.dot;
        }
        EXPECT_LT(graph.kernels[1].position->y, graph.kernels[3].position->y)
            << "branches keep the file's order";
    }
}

TEST(Layout, TakesItsPositionsFromGraphviz)
{
    // Graphviz centres a writer between its two readers. The plain layout puts it level with the first.
    Graph graph = parsed(block("a", "", "") + block("b", "", "") + block("c", "", "") + queue("a.o", "b.i") +
                         queue("a.o", "c.i"));
    tidy(graph, size_of, patient);
    EXPECT_GT(graph.kernels[0].position->y, graph.kernels[1].position->y);
    EXPECT_LT(graph.kernels[0].position->y, graph.kernels[2].position->y);
}

TEST(Layout, PlacesOnlyWhatIsMissing)
{
    Graph graph = parsed(branching + "\n[layout]\nsquare = [1003, 507]");
    EXPECT_TRUE(place_missing(graph, size_of, patient));
    expect_no_overlap(graph);
    EXPECT_EQ(graph.kernels[1].position, (Point{1003, 507}));
    EXPECT_LT(graph.kernels[0].position->x, 1003);
    EXPECT_GT(graph.kernels[2].position->x, 1003);
    EXPECT_FALSE(place_missing(graph, size_of, patient));
}

TEST(Layout, CopesWithAnInvalidGraph)
{
    Graph graph = parsed(pipeline + block("sink", "", "") + queue("sink.out", "source.in") +
                         queue("gone.out", "sink.in"));
    tidy(graph, size_of, {.dot = ""});
    expect_no_overlap(graph);
}

TEST_F(Checking, DotTextKeepsUsersTextAsText)
{
    problems_of(everything);
    graph.kernels[0].label = R"(a"]; x -> y \N &lt; \)";
    const auto svg = test::run_command({"dot", "-Tsvg"}, {.input = dot_text(graph, result, {{"mix", 0.5}})});
    EXPECT_EQ(svg.status, 0) << svg.err;
    EXPECT_TRUE(contains(svg.out, R"(a&quot;]; x &#45;&gt; y \N &amp;lt; \<)"));
    EXPECT_TRUE(contains(svg.out, "&lt;b&gt;단비&lt;/b&gt;"));
    EXPECT_TRUE(contains(svg.out, "50%"));
}

} // namespace
} // namespace danbi::graphs
