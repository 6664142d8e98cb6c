// Writing: one form, nothing lost, small diffs, and atomic saves.
#include "graphs/file/disk.h"
#include "tests/graphs/fixture.h"
#include "tests/support/command.h"

#include <fstream>
#include <sys/fsuid.h>

namespace danbi::graphs {
namespace {

namespace fs = std::filesystem;

TEST(Writer, LeavesACanonicalFileAsItIs)
{
    EXPECT_EQ(formatted(everything), everything);
    EXPECT_EQ(formatted(pipeline), pipeline);
    EXPECT_EQ(write_graph({}), "format = 2\n");
}

TEST(Writer, TidiesSpacingAndKeepsOrder)
{
    EXPECT_EQ(formatted("format=1\n[[queue]]\nto='b.in'\n\n\n  from  =  'a.out'   # "
                        "why\n[[kernel]]\n#above\nparallel=false\nname='a'"),
              "format = 1\n\n[[queue]]\nto = \"b.in\"\nfrom = \"a.out\" # "
              "why\n\n[[kernel]]\n#above\nparallel = false\nname = \"a\"\n");
}

TEST(Writer, SavesBackWhatItDoesNotUnderstand)
{
    const std::string text = R"(format = 1
when = 1979-05-27T07:32:00Z

[[kernel]]
name = 5
paralel = true # a slip
inputs = "in"
use = "gone.kernel"

[[kernal]]
name = "b"

[layout]
gone = [1, 2]

bad = "here"
)";
    EXPECT_EQ(formatted(text), text);
}

TEST(Writer, KeepsAsACommentATableThatAnEditDisplaces)
{
    Graph graph = parsed("format = 1\n[kernel]\nname = 'a'\n");
    graph.kernels.emplace_back().name = "b";
    EXPECT_EQ(write_graph(graph), "format = 1\n\n# kernel = { name = \"a\" }\n[[kernel]]\nname = \"b\"\n");
}

TEST(Writer, KeepsTheCommentsOfChangedAndRemovedKeys)
{
    Graph graph = parsed(
        "format = 1\n[[kernel]]\nname = 'a' # one\nparallel = true # two\nparams.x = [\n1, # three\n]");
    Kernel &kernel = graph.kernels[0];
    kernel.name = "b";
    kernel.parallel = false;
    kernel.params[0].value = 2;
    kernel.label = "new";
    EXPECT_EQ(
        write_graph(graph),
        "format = 1\n\n# two\n[[kernel]]\nname = \"b\" # one\nlabel = \"new\"\n# three\nparams.x = 2\n");
}

TEST(Writer, PutsNewTablesWithTheirKind)
{
    Graph graph = parsed("format = 1\n" + block("a", "", "") + queue("a.out", "b.in"));
    graph.kernels.emplace_back().name = "b";
    graph.kernels[0].position = Point{10, 20};
    graph.params.push_back({.name = "n", .value = 1.0});
    graph.tickets.push_back({.issuer = {"b", "in"}});
    EXPECT_EQ(write_graph(graph), "format = 1\n\n[params]\nn = 1.0\n" + block("a", "", "") +
                                      block("b", "", "") + queue("a.out", "b.in") +
                                      "\n[[ticket]]\nissuer = \"b.in\"\n\n[layout]\na = [10, 20]\n");
}

TEST(Writer, MovingAKernelChangesOneLine)
{
    Graph graph = parsed(everything);
    graph.kernels[0].position = Point{40, 50};
    EXPECT_EQ(write_graph(graph), replaced(everything, "mix = [0, -10.5]", "mix = [40, 50]"));
}

TEST(Writer, TwoKernelsOfOneNameStillMakeAFileThatOpens)
{
    Graph graph = parsed(everything);
    graph.kernels[1].name = "mix";
    graph.params[1].name = "rate";
    EXPECT_EQ(parsed(write_graph(graph)).kernels.size(), 2U);
}

TEST(Writer, BranchesThatChangeNeighbouringKernelsMerge)
{
    using Edit = void (*)(Kernel &);
    const Edit edits[] = {
        [](Kernel &kernel) { kernel.position->x += 50; },
        [](Kernel &kernel) { kernel.label = "first line"; },
        [](Kernel &kernel) { kernel.params.push_back({.name = "last", .value = 1}); },
    };
    Graph base = parsed(pipeline);
    for (Kernel &kernel : base.kernels)
        kernel.position = Point{};
    const test::TempFolder folder;
    folder.write("base", write_graph(base));
    for (const Edit our_edit : edits) {
        for (const Edit their_edit : edits) {
            Graph ours = parsed(folder.read("base")), theirs = ours;
            our_edit(ours.kernels[0]);
            their_edit(theirs.kernels[1]);
            folder.write("ours", write_graph(ours));
            folder.write("theirs", write_graph(theirs));
            const auto merge = test::run_command({"git", "merge-file", "-p", "ours", "base", "theirs"},
                                                 {.folder = folder.path()});
            their_edit(ours.kernels[1]);
            EXPECT_EQ(merge.status, 0);
            EXPECT_EQ(merge.out, write_graph(ours));
        }
    }
}

TEST(Saving, KeepsTheModeAndFollowsLinks)
{
    const test::TempFolder folder;
    const auto mode = fs::perms::owner_all | fs::perms::group_read;
    fs::permissions(folder.write("real/g.danbi", "old"), mode);
    fs::create_symlink("real/g.danbi", folder / "link.danbi");
    std::ifstream before(folder / "real/g.danbi");

    EXPECT_EQ(save_graph({}, folder / "link.danbi"), std::nullopt);
    EXPECT_EQ(folder.read("real/g.danbi"), "format = 2\n");
    EXPECT_EQ(before.get(), 'o') << "the old file was written over, not replaced";
    EXPECT_TRUE(fs::is_symlink(folder / "link.danbi"));
    EXPECT_EQ(fs::status(folder / "real/g.danbi").permissions(), mode);
    EXPECT_EQ(std::distance(fs::directory_iterator(folder / "real"), {}), 1);
}

TEST(Saving, KeepsHardLinks)
{
    const test::TempFolder folder;
    fs::create_hard_link(folder.write("one", "old and long"), folder / "other");
    EXPECT_EQ(save_file(folder / "one", "new"), std::nullopt);
    EXPECT_EQ(folder.read("other"), "new");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 2);
}

TEST(Saving, WorksInAFolderThatCannotBeWritten)
{
    const test::TempFolder folder;
    fs::permissions(folder.write("closed/file", "old and long"), fs::perms::all);
    constexpr auto may_enter = fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec;
    fs::permissions(folder.path(), may_enter, fs::perm_options::add);
    fs::permissions(folder / "closed", may_enter);
    constexpr uid_t nobody = 65534;
    const auto own = static_cast<uid_t>(setfsuid(nobody)); // Root could write the folder anyway.
    EXPECT_EQ(save_file(folder / "closed/file", "new"), std::nullopt);
    EXPECT_TRUE(contains(save_file(folder / "closed/other", "new").value_or(""), "Permission denied"));
    setfsuid(own);
    fs::permissions(folder / "closed", fs::perms::owner_all);
    EXPECT_EQ(folder.read("closed/file"), "new");
}

TEST(Saving, NamesTheFileAndTheCauseOfAFailure)
{
    const test::TempFolder folder;
    fs::permissions(folder.write("locked", "old"), fs::perms::owner_read);
    EXPECT_TRUE(contains(save_file(folder / "locked", "new").value_or(""), "locked: it is read-only"));
    EXPECT_EQ(folder.read("locked"), "old");
    EXPECT_TRUE(contains(save_file(folder / "no/file", "new").value_or(""), "No such file"));
    EXPECT_TRUE(contains(save_file(folder.path(), "new").value_or(""), "not a regular file"));
}

} // namespace
} // namespace danbi::graphs
