// Saving, closing, conflicts, broken files, Save As and export: nothing may be lost.
#include "tests/app/studio/shell/studio_test.h"

#include "app/studio/panels/code/code_editor.h"
#include "app/studio/panels/problems_panel.h"

namespace danbi::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Files : public StudioTest {
protected:
    void label_middle(const QString &label)
    {
        select("middle");
        fill("Label", label);
    }

    void save_as(const std::filesystem::path &file)
    {
        std::filesystem::create_directories(file.parent_path());
        expect_file_dialog(file);
        press("Ctrl+Shift+S");
    }
};

TEST_F(Files, ClosingAsksAboutUnsavedWork)
{
    open_chain();
    label_middle("mine");
    EXPECT_THAT(window.windowTitle(), Says("chain.danbi •"));
    expect_message("Cancel");
    EXPECT_FALSE(window.close());
    expect_message("Discard");
    press("Ctrl+W");
    EXPECT_EQ(folder.read("chain.danbi"), chain_graph());

    click_row("Recent files", 0);
    label_middle("mine");
    expect_message("Save");
    press("Ctrl+W");
    EXPECT_THAT(folder.read("chain.danbi"), testing::AllOf(HasSubstr("mine"), HasSubstr("# a comment")));
}

TEST_F(Files, AnUnmodifiedGraphReloadsSilently)
{
    open_chain();
    folder.write("chain.danbi", chain_graph("firings = 7"));
    wait_until([&] { return kernel("numbers").firings == graphs::Value(7); });
    EXPECT_FALSE(page().is_modified());
}

TEST_F(Files, AConflictIsTheUsersToSettle)
{
    open_chain();
    label_middle("mine");
    folder.write("chain.danbi", chain_graph("firings = 7"));
    expect_message("Cancel");
    press("Ctrl+S");
    EXPECT_THAT(last_message, Says("changed on disk"));
    EXPECT_EQ(folder.read("chain.danbi"), chain_graph("firings = 7"));

    click("Load the disk's version");
    EXPECT_EQ(kernel("middle").label, "");
    press("Alt+0");
    press("Ctrl+Z");
    EXPECT_EQ(kernel("middle").label, "mine");

    folder.write("chain.danbi", chain_graph("firings = 8"));
    click("Keep my version");
    press("Ctrl+S");
    EXPECT_THAT(folder.read("chain.danbi"), HasSubstr("mine"));
}

TEST_F(Files, AFileThatIsDeletedCanBeSavedAgain)
{
    open_chain();
    std::filesystem::remove(folder / "chain.danbi");
    wait_until([&] { return page().is_modified(); });
    press("Ctrl+S");
    EXPECT_EQ(folder.read("chain.danbi"), chain_graph());
}

TEST_F(Files, AFailedSaveSaysWhyAndKeepsTheWork)
{
    open(folder.write("gone/chain.danbi", chain_graph()));
    label_middle("mine");
    std::filesystem::remove_all(folder / "gone");
    expect_message("OK");
    press("F5");
    EXPECT_THAT(last_message, Says("chain.danbi"));
    EXPECT_TRUE(page().is_modified());
    EXPECT_EQ(controllers().runs.graph(), nullptr);
}

TEST_F(Files, ASyntaxErrorIsShownInTheTextAndCanBeMendedThere)
{
    open(folder.write("broken.danbi", chain_graph("firings = = 3")));
    EXPECT_THAT(editor().annotation(5), Not(""));
    EXPECT_TRUE(shows("Line 6"));
    click_row("Problems", 0);
    press("Home");
    type("#");
    click("Show the diagram");
    EXPECT_EQ(graph().kernels.size(), 3);
    press("Ctrl+S");
    EXPECT_EQ(folder.read("broken.danbi"), chain_graph("#firings = = 3"));
}

TEST_F(Files, ANewerFormatIsLeftUntouched)
{
    const std::string text = "format = 99\n[future]\nthing   =   1\n";
    open(folder.write("newer.danbi", text));
    EXPECT_THAT(problems().at(0).text, Says("99"));
    press("Ctrl+S");
    press("F5");
    EXPECT_EQ(folder.read("newer.danbi"), text);
}

TEST_F(Files, AMissingFileIsReported)
{
    expect_message("OK");
    EXPECT_EQ(workspace().open(studio::qt_path(folder / "nothing.danbi")), nullptr);
    EXPECT_THAT(last_message, Says("nothing.danbi"));
}

TEST_F(Files, SaveAsBringsTheKernelsAndTheirOpenTabsAlong)
{
    open_chain("\n#include \"lib/shared.h\"\n", "firings = 3");
    folder.write("lib/shared.h", "(void)0;\n");
    double_click_canvas(point_of(canvas(), kernel("middle").id));
    type("// unsaved\n");
    press("Alt+Left");
    save_as(folder / "copy/other.danbi");
    run_until_it_ends();

    EXPECT_EQ(outcome(), studio::RunSession::Outcome::finished);
    EXPECT_TRUE(folder.has("copy/lib/shared.h"));
    EXPECT_THAT(folder.read("copy/middle.c"), HasSubstr("// unsaved"));
    EXPECT_THAT(folder.read("middle.c"), Not(HasSubstr("// unsaved")));
    EXPECT_EQ(folder.read("copy/other.danbi"), folder.read("chain.danbi"));
}

TEST_F(Files, SaveAsNeverOverwritesOrAdoptsAnotherGraphsKernel)
{
    open_chain({}, "firings = 3");
    folder.write("busy/middle.c", "#error theirs\n");
    save_as(folder / "busy/mine.danbi");
    run_until_it_ends();
    EXPECT_EQ(outcome(), studio::RunSession::Outcome::finished);
    EXPECT_EQ(folder.read("busy/middle.c"), "#error theirs\n");
    EXPECT_EQ(folder.read("busy/mine_kernels/middle.c"), middle_code());
}

TEST_F(Files, ANewGraphDoesNotTakeItsNeighboursKernelForItsOwn)
{
    open_chain();
    press("Ctrl+N");
    press("Alt+1");
    type("block\n");
    fill("Name", "middle");
    expect_file_dialog(folder / "fresh.danbi");
    click("Open the code");
    EXPECT_EQ(workspace().current_page()->path(), studio::qt_path(folder / "fresh_kernels/middle.c"));
}

TEST_F(Files, ExportWritesAProjectAndRefusesAForeignFolder)
{
    open_chain();
    expect_file_dialog(folder / "project");
    press("Ctrl+Shift+E");
    EXPECT_TRUE(folder.has("project/CMakeLists.txt"));
    EXPECT_THAT(text_of("Status"), Says("Exported"));

    expect_file_dialog(folder / "project");
    press("Ctrl+Shift+E");

    folder.write("photos/cat.jpg", "cat");
    expect_file_dialog(folder / "photos");
    expect_message("OK");
    press("Ctrl+Shift+E");
    EXPECT_FALSE(folder.has("photos/CMakeLists.txt"));
}

} // namespace
} // namespace danbi::test
