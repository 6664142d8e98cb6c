// What `danbi export` does to a folder that already holds something.
#include "tests/support/danbi_test.h"

namespace danbi::test {
namespace {

class ExportAgain : public DanbiTest {
protected:
    CommandResult export_with(const std::string &kernel, const std::string &number) const
    {
        folder.write(kernel + ".c", "// exported as it is\n");
        folder.write("graph.danbi", GraphText().kernel(kernel, "params.number = " + number));
        return danbi({"export", "graph.danbi", "out"});
    }
};

TEST_F(ExportAgain, AFolderThatIsNoExportIsRefused)
{
    folder.write("out/thesis.txt", "mine");
    EXPECT_THAT(export_with("first", "1"), exits(2, "not an export"));
    EXPECT_FALSE(folder.has("out/CMakeLists.txt"));
    EXPECT_THAT(danbi({"export", "graph.danbi", "out/thesis.txt"}), exits(2, "not a folder"));
    EXPECT_THAT(danbi({"export", "graph.danbi", "out/thesis.txt/below"}), exits(2, "thesis.txt/below"));
    EXPECT_EQ(folder.read("out/thesis.txt"), "mine");
}

TEST_F(ExportAgain, OnlyWhatTheGraphChangedIsTouched)
{
    ASSERT_THAT(export_with("first", "1"), exits(0));
    folder.write("out/README.md", "edited");
    folder.write("out/notes.txt", "added");
    const auto written = std::filesystem::last_write_time(folder / "out/runtime/CMakeLists.txt");

    EXPECT_THAT(export_with("second", "2"), exits(0, "README.md"));
    EXPECT_THAT(folder.read("out/generated/main.c"), HasSubstr("second.number=2"));
    EXPECT_TRUE(folder.has("out/kernels/second.c"));
    EXPECT_FALSE(folder.has("out/kernels/first.c"));
    EXPECT_EQ(folder.read("out/README.md") + folder.read("out/notes.txt"), "editedadded");
    EXPECT_EQ(std::filesystem::last_write_time(folder / "out/runtime/CMakeLists.txt"), written);
}

TEST_F(ExportAgain, AnEditThatWouldBeLostStopsEverything)
{
    ASSERT_THAT(export_with("first", "1"), exits(0));
    folder.write("out/generated/main.c", "edited");
    EXPECT_THAT(export_with("second", "2"), exits(2, "generated/main.c"));
    EXPECT_EQ(folder.read("out/generated/main.c"), "edited");
    EXPECT_FALSE(folder.has("out/kernels/second.c"));
}

TEST_F(ExportAgain, AnEditedFileOutlivesItsKernel)
{
    ASSERT_THAT(export_with("first", "1"), exits(0));
    folder.write("out/kernels/first.c", "edited");
    EXPECT_THAT(export_with("second", "1"), exits(0));
    EXPECT_EQ(folder.read("out/kernels/first.c"), "edited");
}

} // namespace
} // namespace danbi::test
