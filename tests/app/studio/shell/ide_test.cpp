// Writing code with clangd behind it, tabs that come back, and the manual.
#include "tests/app/studio/shell/studio_test.h"

#include "app/studio/debugger/breakpoint_list.h"
#include "app/studio/panels/code/code_editor.h"
#include "app/studio/panels/code/code_insight.h"
#include "app/studio/panels/code/text_pane.h"
#include "app/studio/workspace/code_page.h"
#include "app/studio/workspace/open_tabs.h"

#include <QLineEdit>
#include <QTest>
#include <QTextBlock>
#include <QTextBrowser>
#include <QToolTip>

namespace danbi::test {
namespace {

class Ide : public StudioTest {
protected:
    // Nothing is connected yet, so the graph has no plan.
    void open_unfinished_kernel(const std::string &body)
    {
        qunsetenv("CLANGD");
        folder.write("helper.h",
                     "// Gives half of x.\nstatic inline float halved(float x) { return x / 2; }\n");
        folder.write("mine.c", "#include \"mine.gen.h\"\n#include \"helper.h\"\n"
                               "danbi_status mine_fire(const mine_kernel *k, size_t n)\n{\n" +
                                   body + "\n    return DANBI_OK;\n}\n");
        open(folder.write("g.danbi", R"(format = 2
[[kernel]]
name = "mine"
inputs = [{ name = "in", type = "f32", pop = 1 }]
outputs = [{ name = "out", type = "f32", push = 1 }]
)"));
        double_click_canvas(point_of(canvas(), kernel("mine").id));
        wait_until([&] { return editor().insight().is_running(); });
    }

    void TearDown() override
    {
        qputenv("CLANGD", "none");
        StudioTest::TearDown();
    }
};

TEST_F(Ide, ErrorsFollowTheTextAndTheGraph)
{
    open_unfinished_kernel("    /* é */ k->out[n] = k->samples[0];");
    wait_until([&] { return editor().annotation(4).contains("samples"); });
    for (int line = 0; line < 4; ++line)
        EXPECT_EQ(editor().annotation(line), "");
    const auto is_underlined = [&](int offset) {
        return editor().SendScintilla(studio::CodeEditor::SCI_INDICATORALLONFOR,
                                      static_cast<int>(editor().held_bytes().indexOf("samples")) + offset) !=
               0;
    };
    EXPECT_TRUE(is_underlined(0) && is_underlined(6) && !is_underlined(-1) && !is_underlined(7));

    document().edit("Rename", [](graphs::Graph &graph) { graph.kernels[0].inputs[0].name = "samples"; });
    wait_until([&] { return editor().annotation(4).isEmpty(); });
    press("Ctrl+End");
    type("int x = y;\n");
    wait_until([&] { return editor().annotation(7).contains("undeclared identifier 'y'"); });
    EXPECT_FALSE(folder.has(".danbi") || folder.has(".cache") || folder.has("compile_commands.json"));
}

TEST_F(Ide, CompletesDescribesAndGoesToDefinitions)
{
    open_unfinished_kernel("    k->out[n] = nothing;");
    wait_until([&] { return editor().annotation(4).contains("nothing"); });
    editor().setSelection(4, 16, 4, 23);
    type("hal");
    wait_until([&] { return editor().isListActive(); });
    type("\n(");
    wait_until([&] { return editor().isCallTipActive(); });
    type("1)");
    EXPECT_EQ(editor().text(4), "    k->out[n] = halved(1);\n");

    editor().go_to(5, 19);
    press("Ctrl+I");
    wait_until([&] { return QToolTip::text().contains("Gives half of x."); });
    press("F12");
    wait_until([&] { return window.windowTitle().startsWith("helper.h"); });
    EXPECT_EQ(editor().line_before_cursor(), "static inline float ");

    press("Ctrl+PgUp");
    wait_until([&] { return editor().insight().is_running(); });
    editor().go_to(5, 9);
    press("F12");
    wait_until([&] { return window.windowTitle().startsWith("mine.gen.h (read only)"); });
    EXPECT_THAT(editor().line_before_cursor(), Says("float *"));
}

TEST_F(Ide, IndentsAsTheUserTypesAndTogglesComments)
{
    open(folder.write("new.c", ""));
    type("void f(int n)\n{\nif (n) return; // or {\nif (n)\nputs(\"(\");\nwhile (n) {\nn--;\n}\n}\n");
    const QString code = "void f(int n)\n{\n    if (n) return; // or {\n    if (n)\n        puts(\"(\");\n"
                         "    while (n) {\n        n--;\n    }\n}\n";
    EXPECT_EQ(editor().text(), code);

    editor().setSelection(3, 6, 5, 0);
    press("Ctrl+/");
    EXPECT_THAT(editor().text(), Says("{\n    // if (n)\n    //     puts(\"(\");\n    while"));
    press("Ctrl+/");
    EXPECT_EQ(editor().text(), code);

    open(folder.write("new.py", "x = 1\n"));
    press("Ctrl+/");
    EXPECT_EQ(editor().text(), "# x = 1\n");
}

TEST_F(Ide, LinkErrorsStandUnderTheLinesThatCauseThem)
{
    open_chain("extern int nowhere;\n    if (nowhere) return DANBI_DONE;");
    run_until_it_ends();
    double_click_canvas(point_of(canvas(), kernel("middle").id));
    for (int line = 0; line < editor().lines(); ++line)
        EXPECT_EQ(editor().annotation(line).contains("undefined reference to `nowhere'"),
                  editor().text(line).contains("if (nowhere)"))
            << line;
}

TEST_F(Ide, TabsComeBackUnlessAnotherFileIsNamed)
{
    open_chain();
    double_click_canvas(point_of(canvas(), kernel("middle").id));
    editor().go_to(7, 3);
    open(folder.write("gone.c", ""));
    press("Ctrl+PgUp");
    window.close();
    std::filesystem::remove(folder / "gone.c");

    studio::Workspace other, same;
    restore_tabs(other, {studio::qt_path(folder.write("other.danbi", ""))});
    EXPECT_TRUE(other.pages().isEmpty());
    restore_tabs(same, {studio::qt_path(folder / "chain.danbi")});
    ASSERT_EQ(same.pages().size(), 2);
    EXPECT_EQ(same.current_page()->title(), "middle.c");
    EXPECT_EQ(same.current_graph(), same.pages().front());
    int line = 0, index = 0;
    same.current_page()->text_pane()->editor().getCursorPosition(&line, &index);
    EXPECT_EQ(std::pair(line, index), std::pair(6, 2));
}

TEST_F(Ide, TheDebuggerNumbersNewKernelsAsTheSavedFileDoes)
{
    open_chain();
    document().edit("Add", [](graphs::Graph &graph) {
        graphs::Kernel added = graph.kernels[1];
        added.id = graphs::new_id();
        added.written = {};
        graph.kernels.erase(graph.kernels.begin() + 1);
        graph.kernels.push_back(added);
    });
    ASSERT_EQ(document().plan()->kernels[2].name, "middle");
    EXPECT_LT(document().text().find("name = \"middle\""), document().text().find("use = "));
    EXPECT_EQ(studio::BreakpointList::of(document()).plan_as_saved()->kernels[1].name, "middle");
}

TEST_F(Ide, TheWelcomePageAndHelpLeadToTheManual)
{
    click("Start the tutorial");
    auto *view = window.findChild<QWidget *>("manual")->findChild<QTextBrowser *>();
    EXPECT_TRUE(view->toPlainText().startsWith("Tutorial"));
    trigger("Kernel Library");
    emit view->anchorClicked(QUrl("library/dsp.md#dspmixer"));
    const QString at_top = view->cursorForPosition({40, 15}).block().text();
    EXPECT_EQ(at_top, "dsp.mixer");
    view->backward();
    EXPECT_FALSE(view->document()->begin().textFormats().front().format.anchorNames().isEmpty());

    auto *search = view->window()->findChild<QLineEdit *>();
    search->setText("merge driver");
    QTest::keyClick(search, Qt::Key_Return);
    EXPECT_EQ(view->textCursor().selectedText(), "merge driver");
}

} // namespace
} // namespace danbi::test
