// Kernels in Python and C++ in the editor.
#include "tests/app/studio/shell/studio_test.h"

#include "app/studio/panels/code/code_editor.h"
#include "app/studio/panels/problems_panel.h"

#include <Qsci/qscilexercpp.h>
#include <Qsci/qscilexerpython.h>

namespace danbi::test {
namespace {

class Languages : public StudioTest {
protected:
    void open_middle_in(const QString &language)
    {
        open_chain({}, "firings = 3");
        select("middle");
        choose("Language", language);
        double_click_canvas(point_of(canvas(), kernel("middle").id));
    }

    long style_of(const QString &word)
    {
        editor().recolor();
        return editor().SendScintilla(QsciScintilla::SCI_GETSTYLEAT,
                                      static_cast<unsigned long>(editor().text().lastIndexOf(word)));
    }
};

TEST_F(Languages, APythonKernelGetsAStubCompletionsAndItsExceptionAtItsLine)
{
    qputenv("DANBI_PYTHON", "/usr/bin/python3");
    open_middle_in("Python");
    EXPECT_THAT(window.windowTitle(), Says("middle.py"));
    EXPECT_EQ(style_of("def fire"), QsciLexerPython::Keyword);
    press("Ctrl+End");
    type("    k.inp\n[\"o");
    EXPECT_FALSE(editor().isListActive());
    press("Backspace");
    type("i\n\"].commit_pop_s\n(0)");
    ASSERT_TRUE(editor().text().endsWith("    k.inputs[\"in\"].commit_pop_some(0)"));

    const int line = editor().lines();
    press("Ctrl+Home");
    run_until_it_ends();
    ASSERT_EQ(problems().size(), 1U);
    EXPECT_EQ(problems()[0].place, QString("middle.py:%1").arg(line));
    click_row("Problems", 0);
    EXPECT_THAT(text_of("Counts"), Says(QString("line %1,").arg(line)));
    EXPECT_THAT(editor().annotation(line - 1), Says("RuntimeError: port 'in' has no reservation"));
}

TEST_F(Languages, ACppKernelIsColouredAsCpp)
{
    open_middle_in("C++");
    EXPECT_THAT(editor().text(), Says("middle_fire"));
    press("Ctrl+End");
    type("constexpr ");
    EXPECT_EQ(style_of("constexpr"), QsciLexerCPP::Keyword);
    EXPECT_TRUE(folder.has("middle.cpp"));
}

TEST_F(Languages, ATypedEndingChoosesTheLanguageAndAnUnwrittenFileFollowsTheName)
{
    open_chain();
    click_canvas({60, 400});
    press("A");
    type("smooth.py\n");
    EXPECT_EQ(kernel("smooth").source, "smooth.py");
    fill("Name", "blur");
    EXPECT_EQ(kernel("blur").source, "blur.py");
    choose("Language", "C");
    EXPECT_EQ(kernel("blur").source, "");
}

TEST_F(Languages, TheGraphsFlagsAreWordsThatQuotesKeepTogether)
{
    open_chain();
    fill("Link flags", "\"-Lmy libs\" -Wl,--as-needed libone.a, libtwo.a");
    EXPECT_THAT(graph().link_flags,
                testing::ElementsAre("-Lmy libs", "-Wl,--as-needed", "libone.a", "libtwo.a"));
}

} // namespace
} // namespace danbi::test
