// Two branches of one graph: merged by Git alone, and by its elements.
#include "graphs/file/merge.h"

#include "graphs/file/placement.h"
#include "graphs/file/reader.h"
#include "graphs/file/writer.h"
#include "graphs/model/lookup.h"
#include "tests/support/command.h"
#include "tests/support/temp_folder.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace danbi::graphs {
namespace {

constexpr int stages = 5;

std::string stages_in_a_row()
{
    std::string text = "format = 2\n";
    for (int i = 0; i < stages; ++i)
        text += fmt::format("\n[[kernel]]\nname = \"k{}\"\nuse = \"math.scale\"\ntype = \"f32\"\n", i);
    for (int i = 1; i < stages; ++i)
        text += fmt::format("\n[[queue]]\nfrom = \"k{}.out\"\nto = \"k{}.in\"\n", i - 1, i);
    text += "\n[layout]";
    for (int i = 0; i < stages; ++i)
        text += fmt::format("\nk{} = [{}, 0]\n", i, 200 * i);
    return text;
}

Graph branch_of(const std::string &text)
{
    return read_graph(text, "g.danbi").graph.value();
}

std::string with_kernel(const std::string &text, const std::string &name, int feeder)
{
    Graph graph = branch_of(text);
    Kernel &kernel = graph.kernels.emplace_back();
    kernel.name = name;
    kernel.use = "flow.discard";
    kernel.position = Point{0, 300};
    if (feeder >= 0)
        graph.queues.push_back({.from = {fmt::format("k{}", feeder), "out"}, .to = {name, "in"}});
    return write_graph(with_new_elements_placed(graph));
}

std::string with_text(std::string text, const std::string &old, const std::string &replacement)
{
    return text.replace(text.find(old), old.size(), replacement);
}

void expect_both_kernels(const std::string &text, std::size_t new_queues)
{
    const Graph merged = branch_of(text);
    EXPECT_EQ(merged.kernels.size(), stages + 2U);
    EXPECT_EQ(merged.queues.size(), stages - 1 + new_queues);
    for (const char *name : {"ours", "theirs"})
        EXPECT_EQ(find_name(merged.kernels, name)->position, (Point{0, 300})) << text;
    EXPECT_EQ(write_graph(merged), text);
}

TEST(Branches, GitAloneMergesKernelsThatAreAddedAtDifferentPlaces)
{
    const test::TempFolder folder;
    const std::string base = stages_in_a_row();
    folder.write("base", base);
    for (const auto &[our_feeder, their_feeder] : {std::pair{1, 2}, {4, 3}, {0, 4}, {2, 0}, {-1, -1}}) {
        folder.write("ours", with_kernel(base, "ours", our_feeder));
        folder.write("theirs", with_kernel(base, "theirs", their_feeder));
        const auto merge = test::run_command({"git", "merge-file", "-p", "ours", "base", "theirs"},
                                             {.folder = folder.path()});
        ASSERT_EQ(merge.status, 0) << merge.out;
        expect_both_kernels(merge.out, our_feeder < 0 ? 0 : 2);
    }
}

TEST(Branches, MergeByElementsWhereverKernelsAreAdded)
{
    const std::string base = stages_in_a_row();
    for (int ours = 0; ours < stages; ++ours)
        for (int theirs = 0; theirs < stages; ++theirs) {
            const Merged merged =
                merge_graph_files(base, with_kernel(base, "ours", ours), with_kernel(base, "theirs", theirs));
            EXPECT_THAT(merged.conflicts, testing::IsEmpty());
            expect_both_kernels(merged.text, 2);
        }
}

TEST(Branches, KeepTheKeysCommentsAndRemovalsOfBoth)
{
    const std::string base = stages_in_a_row();
    const auto our_edit = [](const std::string &text) {
        return with_text(with_text(text, "\"k1\"\n", "\"k1\"\nlabel = \"Gain\"\n"), "k2 = [400", "k2 = [410");
    };
    const auto their_edit = [](std::string text) {
        text = with_text(text, "\"k1\"\n", "\"k1\" # first\n");
        text = with_text(text, "[[kernel]]\nname = \"k3\"", "# Why it is here.\n[[kernel]]\nname = \"k3\"");
        text = with_text(text, "\n[[queue]]\nfrom = \"k3.out\"\nto = \"k4.in\"\n", "");
        return with_text(text, "format = 2\n", "format = 2\n\n[params]\ngain = 1e3\n");
    };
    const Merged merged =
        merge_graph_files(base, our_edit(base), with_text(their_edit(base), "k2 = [400", "k2 = [900"));
    EXPECT_THAT(merged.conflicts, testing::IsEmpty());
    EXPECT_EQ(merged.text, their_edit(our_edit(base)));
}

TEST(Branches, KeepTheCommentOnACardThatBothHaveMoved)
{
    const std::string base = stages_in_a_row(), place = "k2 = [400, 0]";
    const Merged merged = merge_graph_files(base, with_text(base, place, "k2 = [410, 0]"),
                                            with_text(base, place, "k2 = [900, 0] # apart"));
    EXPECT_THAT(merged.conflicts, testing::IsEmpty());
    EXPECT_THAT(merged.text, testing::HasSubstr("k2 = [410, 0] # apart\n"));
}

TEST(Branches, NameWhatBothHaveChanged)
{
    const std::string base = stages_in_a_row(), wide = with_text(base, "f32", "f64");
    const auto conflicts = [&](const std::string &ours, const std::string &theirs) {
        return merge_graph_files(base, ours, theirs).conflicts;
    };
    using testing::ElementsAre;
    EXPECT_THAT(conflicts(wide, with_text(base, "f32", "i16")), ElementsAre("kernel 'k0': type"));
    EXPECT_THAT(conflicts(wide, with_text(base, "\"k0\"", "\"renamed\"")), ElementsAre("kernel 'k0'"));
    EXPECT_THAT(conflicts(with_kernel(base, "same", 1), with_kernel(base, "same", 2)),
                ElementsAre("queue 'same.in'"));
    EXPECT_THAT(conflicts(wide, with_text(base, "format = 2", "format = 1")),
                ElementsAre(testing::HasSubstr("danbi upgrade")));
    EXPECT_THAT(conflicts(wide, "<<<<<<<"), ElementsAre(testing::HasSubstr("cannot be read")));
}

} // namespace
} // namespace danbi::graphs
