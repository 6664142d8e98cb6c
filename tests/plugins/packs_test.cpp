// A user's own pack works as a built-in one does. Its files are those that docs/packs.md shows.
#include "tests/support/danbi_test.h"

namespace danbi::test {
namespace {

using Packs = DanbiTest;

std::string code_block(const std::string &page, const std::string &language)
{
    const std::size_t start = page.find('\n', page.find("```" + language)) + 1;
    return page.substr(start, page.find("```", start) - start);
}

TEST_F(Packs, AGenericKernelIsCompiledForEachTypeWhereverItsPackIs)
{
    const std::string page = read_file(source_folder() / "docs/packs.md");
    const GraphText graph = GraphText()
                                .io("read", "-", "u8")
                                .kernel("bytes", "use = 'mine.thin'\ntype = 'u8'")
                                .io("write", "-", "u8")
                                .queues("read > bytes > write")
                                .io("read", "in", "u16", "read_pairs")
                                .kernel("pairs", "use = 'mine.thin'\ntype = 'u16'\nparams.step = 3")
                                .io("write", "out", "u16", "write_pairs")
                                .queues("read_pairs > pairs > write_pairs");
    folder.write("in", "aabbccddeeff");
    environment = {"DANBI_PATH=" + (folder / "elsewhere").string()};
    for (const std::string place : {"mine", "packs/mine", "elsewhere/mine"}) {
        folder.write(place + "/pack.toml", code_block(page, "toml"));
        folder.write(place + "/thin.c", code_block(page, "c\n"));
        EXPECT_EQ(output_of(graph, {}, "123456"), "135") << place;
        EXPECT_EQ(folder.read("out"), "aadd") << place;
        std::filesystem::remove_all(folder / place);
    }
    EXPECT_THAT(run(graph), exits(2, "mine"));
}

} // namespace
} // namespace danbi::test
