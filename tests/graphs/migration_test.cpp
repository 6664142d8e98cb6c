// Which texts the migration changes. tests/compatibility checks that old graphs keep their results.
#include "tests/graphs/fixture.h"

#include "graphs/file/fragment.h"

namespace danbi::graphs {
namespace {

const std::string old_sine = "[[kernel]]\nname = 'tone'\nuse = 'flow.sine'\nparams.rate = '$(2 * n)' # Hz\n";

bool is_renamed(const std::optional<Graph> &graph)
{
    return find_name(graph.value().kernels.at(0).params, "sample_rate");
}

TEST(Migration, KeepsAValueAndItsCommentUnderANewName)
{
    const ReadResult read = read_graph("format = 1 # old\n" + old_sine);
    EXPECT_TRUE(read.is_migrated);
    const std::string text = write_graph(read.graph.value());
    EXPECT_TRUE(contains(text, "format = 2 # old\n"));
    EXPECT_TRUE(contains(text, "params.sample_rate = \"$(2 * n)\" # Hz\n"));
    EXPECT_FALSE(read_graph(text).is_migrated);
    EXPECT_EQ(read_graph(text).graph, read.graph);
}

TEST(Migration, TakesAFileWithNoFormatAsOldButPastedTextAsNew)
{
    EXPECT_TRUE(is_renamed(read_graph(old_sine).graph));
    EXPECT_FALSE(is_renamed(read_graph("format = 2\n" + old_sine).graph));
    EXPECT_FALSE(is_renamed(read_fragment(old_sine)));
    EXPECT_TRUE(is_renamed(read_fragment("format = 1\n" + old_sine)));
}

TEST(Migration, SparesAUsersPackButNotACopyOfABuiltInOne)
{
    const test::TempFolder folder;
    const auto file = folder.write("old.danbi", "format = 1\n" + old_sine);
    folder.write("packs/flow/pack.toml", "format = 2\n");
    EXPECT_FALSE(is_renamed(load_graph(file).graph));
    folder.write("packs/flow/pack.toml", "format = 2\nbuilt_in = true\n");
    EXPECT_TRUE(is_renamed(load_graph(file).graph));
}

} // namespace
} // namespace danbi::graphs
