// A folder from someone else may hold links. Nothing that a command generates is written through them.
#include "tests/support/danbi_test.h"

#include <map>

namespace danbi::test {
namespace {

namespace fs = std::filesystem;

class PlantedLinks : public DanbiTest {
protected:
    PlantedLinks()
    {
        folder.write("theirs/graph.danbi", GraphText().kernel("one"));
        for (const char *name : {"mine/file", "mine/.gitignore", "mine/wiring.c", "mine/old.gen.h"})
            folder.write(name, "mine");
    }

    std::map<fs::path, std::string> mine() const
    {
        std::map<fs::path, std::string> files;
        for (const fs::directory_entry &entry : fs::recursive_directory_iterator(folder / "mine"))
            files[entry] = entry.is_directory() ? "" : read_file(entry);
        return files;
    }

    void plant(const fs::path &link, const fs::path &target, bool is_hard = false) const
    {
        fs::remove_all(folder / link);
        fs::create_directories((folder / link).parent_path());
        if (is_hard)
            fs::create_hard_link(folder / target, folder / link);
        else
            fs::create_symlink(folder / target, folder / link);
    }

    CommandResult harmless(const Words &arguments) const
    {
        const auto before = mine();
        CommandResult result = danbi(arguments);
        EXPECT_EQ(mine(), before);
        return result;
    }

    const Words stubs{"stubs", "theirs/graph.danbi"};
    const Words exporting{"export", "theirs/graph.danbi", "out"};
};

TEST_F(PlantedLinks, StubsReplacesThoseInItsOwnFolder)
{
    const auto check = [&](const std::string &link, const char *target, bool is_hard) {
        SCOPED_TRACE(link + " to " + target);
        plant("theirs/.danbi" + link, target, is_hard);
        EXPECT_THAT(harmless(stubs), exits(0));
        EXPECT_EQ(folder.read("theirs/.danbi/.gitignore"), "*\n");
        EXPECT_THAT(folder.read("theirs/.danbi/graph.generated/wiring.c"), HasSubstr("one"));
        EXPECT_THAT(folder.read("theirs/compile_commands.json"), HasSubstr("one.c"));
    };
    for (const char *link : {"/.gitignore", "/compile_commands.json", "/graph.generated/wiring.c"}) {
        check(link, "mine/file", false);
        check(link, "mine/file", true);
        check(link, "mine/absent", false);
    }
    for (const char *link : {"", "/graph.generated", "/graph.generated/below"}) {
        check(link, "mine", false);
        check(link, "mine/absent", false);
    }
}

TEST_F(PlantedLinks, AStubFollowsOnlyALinkThatStaysInItsFolder)
{
    folder.write("theirs/graph.danbi", GraphText().kernel("one", "source = 'code/new/one.c'"));
    plant("theirs/code", "mine");
    EXPECT_THAT(harmless(stubs), exits(2, "theirs/code is a link"));
    fs::create_directory(folder / "theirs/real");
    plant("theirs/code", "theirs/real");
    EXPECT_THAT(harmless(stubs), exits(0));
    EXPECT_TRUE(folder.has("theirs/real/new/one.c"));
}

TEST_F(PlantedLinks, NewWritesThroughNone)
{
    plant("fresh.danbi", "mine/absent");
    EXPECT_THAT(harmless({"new", "fresh"}), exits(2, "exists already"));
    plant("tools", "mine");
    EXPECT_THAT(harmless({"new", "--pack", "tools"}), exits(2, "link"));
}

TEST_F(PlantedLinks, AnExportNeitherWritesNorRemovesThroughThem)
{
    folder.write("theirs/one.c", "mine");
    ASSERT_THAT(danbi(exporting), exits(0));
    const std::string record = folder.read("out/.danbi-export");
    const std::string hash = record.substr(record.find(" kernels/one.c") - 32, 32);

    folder.write("theirs/one.c", "theirs");
    plant("out/kernels/one.c", "mine/file");
    EXPECT_THAT(harmless(exporting), exits(2, "out/kernels/one.c (a link)"));
    plant("out/kernels", "mine");
    EXPECT_THAT(harmless(exporting), exits(2, "out/kernels (a link)"));

    fs::remove(folder / "out/kernels");
    plant("out/kernels/one.c", "mine/file", true);
    plant("out/kernels/one.c.part", "mine/wiring.c");
    plant("out/away", "mine");
    folder.write("out/.danbi-export", record + hash + " away/wiring.c\n" + hash + " ../mine/old.gen.h\n");
    EXPECT_THAT(harmless(exporting), exits(0));
    EXPECT_EQ(folder.read("out/kernels/one.c"), "theirs");

    plant("out/.danbi-export", "mine/file");
    EXPECT_THAT(harmless(exporting), exits(2, "not an export"));
}

} // namespace
} // namespace danbi::test
