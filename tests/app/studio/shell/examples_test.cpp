// An installed example is edited in a copy.
#include "tests/app/studio/shell/studio_test.h"

#include "app/studio/panels/code/code_editor.h"

#include <QFileInfo>

namespace danbi::test {
namespace {

namespace fs = std::filesystem;

class InstalledExample : public StudioTest {
protected:
    void SetUp() override
    {
        qputenv("HOME", folder.path().c_str());
        folder.write(installed + "chain.danbi", chain_graph());
        folder.write(installed + "middle.c", middle_code());
        for (const char *name : {"chain.danbi", "middle.c"})
            fs::permissions(folder / (installed + name), fs::perms::owner_read);
    }

    void open_with(const QString &answer)
    {
        expect_file_dialog(folder / (installed + "chain.danbi"));
        expect_message(answer);
        press("Ctrl+O");
    }

    QString copy(const std::string &name) const { return studio::qt_path(folder / "danbi-examples" / name); }

    const std::string installed = "prefix/share/danbi/examples/chain/";
};

TEST_F(InstalledExample, IsCopiedWithItsKernelsAndNoCopyIsOverwritten)
{
    open_with("Cancel");
    EXPECT_TRUE(workspace().pages().isEmpty());
    EXPECT_FALSE(folder.has("danbi-examples"));

    open_with("Edit a copy");
    EXPECT_EQ(page().path(), copy("chain/chain.danbi"));
    EXPECT_TRUE(QFileInfo(copy("chain/middle.c")).permission(QFile::WriteOwner));
    select("middle");
    fill("Label", "mine");
    press("Ctrl+S");
    press("Ctrl+W");

    open_with("Make a new copy");
    EXPECT_EQ(page().path(), copy("chain-2/chain.danbi"));
    EXPECT_EQ(kernel("middle").label, "");
    open_with("Open my copy");
    EXPECT_EQ(kernel("middle").label, "mine");
}

TEST_F(InstalledExample, StaysAsItIsWhenItWasOnlyLookedAt)
{
    open_with("Only look");
    open(folder / (installed + "middle.c"));
    EXPECT_TRUE(editor().isReadOnly());
    press("Ctrl+PgUp");

    select("middle");
    fill("Label", "mine");
    expect_file_dialog(folder / "saved.danbi");
    press("Ctrl+S");
    EXPECT_THAT(folder.read("saved.danbi"), testing::HasSubstr("mine"));
    EXPECT_EQ(folder.read(installed + "chain.danbi"), chain_graph());

    open(folder / "middle.c");
    EXPECT_FALSE(editor().isReadOnly());
}

TEST_F(InstalledExample, ACopyThatFailsSaysWhy)
{
    folder.write("danbi-examples", "a file in the way");
    expect_file_dialog(folder / (installed + "chain.danbi"));
    expect_message("Edit a copy");
    expect_message("OK");
    press("Ctrl+O");
    EXPECT_THAT(last_message, Says("danbi-examples/chain"));
    EXPECT_TRUE(workspace().pages().isEmpty());
}

} // namespace
} // namespace danbi::test
