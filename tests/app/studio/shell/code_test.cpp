// The code tabs.
#include "tests/app/studio/shell/studio_test.h"

#include "app/studio/panels/code/code_editor.h"

namespace danbi::test {
namespace {

class Coding : public StudioTest {
protected:
    void open_middle() { double_click_canvas(point_of(canvas(), kernel("middle").id)); }
};

TEST_F(Coding, ADoubleClickWritesTheStubOnceAndOpensIt)
{
    open(folder.write("chain.danbi", chain_graph()));
    open_middle();
    EXPECT_THAT(editor().text(), Says("middle_fire"));
    EXPECT_FALSE(folder.has("numbers.c"));

    type("// mine\n");
    press("Ctrl+S");
    press("Ctrl+W");
    open_middle();
    EXPECT_TRUE(editor().text().startsWith("// mine\n"));
}

TEST_F(Coding, CompletesTheKernelsFieldsAndTheApi)
{
    open_chain();
    open_middle();
    press("Ctrl+End");
    type("k->o");
    ASSERT_TRUE(editor().isListActive());
    type("\n danbi_wait_a\n");
    EXPECT_TRUE(editor().text().endsWith("k->out danbi_wait_any"));
}

TEST_F(Coding, CodeOpenedBeforeItsGraphBelongsToIt)
{
    open(folder.write("middle.c", middle_code()));
    open_chain();
    press("Ctrl+PgUp");
    EXPECT_THAT(window.windowTitle(), Says("middle.c — chain.danbi"));
}

TEST_F(Coding, FindsAndReplaces)
{
    open_chain();
    open_middle();
    press("Ctrl+H");
    type("danbi_done");
    EXPECT_EQ(editor().selectedText(), "DANBI_DONE");
    EXPECT_THAT(text_of("Counts"), Says("line 7,"));
    type("\n");
    EXPECT_THAT(text_of("Counts"), Says("line 10,"));
    press("Tab");
    type("(DANBI_DONE)");
    click("Replace all");
    EXPECT_EQ(editor().text().count("return (DANBI_DONE);"), 2);
    press("Esc");
    press("Ctrl+Z");
    EXPECT_EQ(editor().text().toStdString(), middle_code());
}

TEST_F(Coding, KeepsLineEndsAndEncoding)
{
    using namespace std::string_literals;
    int count = 0;
    for (const auto &[saved, typed] : {std::pair{"é\r\n"s, "y\r\n"s},
                                       {"\xef\xbb\xbfé\r\n"s, "y\r\n"s},
                                       {"\xff\xfe\xe9\0\r\0\n\0"s, "y\0\r\0\n\0"s},
                                       {"\xfe\xff\0\xe9\0\r\0\n"s, "\0y\0\r\0\n"s}}) {
        const std::string name = "saved" + std::to_string(++count) + ".c";
        open(folder.write(name, saved));
        EXPECT_EQ(editor().text().toStdString(), "é\r\n");
        press("Ctrl+End");
        type("y\n");
        press("Ctrl+S");
        EXPECT_EQ(folder.read(name), saved + typed);
    }
}

TEST_F(Coding, KeepsBytesThatAreNotTextAndWarnsOfThem)
{
    using namespace std::string_literals;
    open(folder.write("old.c", "int x;\r\n// caf\xe9\r\n"));
    EXPECT_THAT(editor().annotation(1), Says("not valid UTF-8"));
    press("Ctrl+End");
    type("int y;\n");
    editor().append("// 단비");
    press("Ctrl+S");
    EXPECT_EQ(folder.read("old.c"), "int x;\r\n// caf\xe9\r\nint y;\r\n// 단비");

    for (const std::string &bytes : {"\xff\xfe\0\xd8x\0"s, "\xef\xbb\xbf\xe9"s, "x\0\xe9\0"s, "\xff\xfex"s}) {
        editor().load(QByteArray::fromStdString(bytes));
        EXPECT_EQ(editor().bytes().toStdString(), bytes);
    }
}

TEST_F(Coding, ANewLineEndsLikeTheOthers)
{
    for (const std::string end : {"\n", "\r\n", "\r"}) {
        const std::string name = "ends" + std::to_string(end.size() + end[0]) + ".c";
        open(folder.write(name, "int a;" + end + "int b;"));
        type("//\n");
        press("Ctrl+S");
        EXPECT_EQ(folder.read(name), "//" + end + "int a;" + end + "int b;");
    }
}

TEST_F(Coding, FollowsAFileThatChangesOutside)
{
    open_chain();
    open_middle();
    folder.write("middle.c", "// from elsewhere\n");
    wait_until([&] { return editor().text() == "// from elsewhere\n"; });
    EXPECT_FALSE(workspace().current_page()->is_modified());
}

TEST_F(Coding, GeneratedCodeIsReadOnlyAndFollowsTheGraph)
{
    open_chain();
    select("middle");
    trigger("Show Generated Header");
    const QString header = editor().text();
    EXPECT_THAT(header, Says("middle_kernel"));
    type("x");
    EXPECT_EQ(editor().text(), header);

    click("Details of → in");
    fill("Name of in", "samples");
    EXPECT_THAT(editor().text(), Says("samples"));
    trigger("Show Generated Wiring");
    EXPECT_THAT(editor().text(), Says("numbers"));
    press("Ctrl+W");
}

TEST_F(Coding, ALibraryKernelsSourceCanOnlyBeRead)
{
    open_chain();
    double_click_canvas(point_of(canvas(), kernel("sink").id));
    EXPECT_THAT(editor().text(), Says("io_write"));
    EXPECT_TRUE(editor().isReadOnly());
}

} // namespace
} // namespace danbi::test
