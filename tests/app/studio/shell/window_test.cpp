// The window itself: its start page, themes, menus and layout, and the program's command line.
#include "tests/app/studio/shell/studio_test.h"

#include "app/services/launch/resources.h"
#include "app/studio/canvas/theme.h"
#include "app/studio/panels/look/appearance.h"
#include "app/studio/panels/start_page.h"
#include "tests/support/command.h"

#include <QMenu>
#include <QMenuBar>

namespace danbi::test {
namespace {

using studio::Theme;
using testing::HasSubstr;

using Window = StudioTest;

TEST_F(Window, TheStartPageOpensAnExample)
{
    click_row("Examples", 0);
    EXPECT_EQ(page().path(), studio::example_files().at(0));
    EXPECT_THAT(window.windowTitle(), Says(page().title()));
    EXPECT_THAT(text_of("Counts"), Says("no problems"));
}

TEST_F(Window, TheThemeFollowsTheDesktopUnlessOneIsChosen)
{
    const auto is_dark = [&] { return window.grab().toImage().pixelColor(2, 2).lightness() < 100; };
    studio::Appearance::instance().set_desktop_prefers_dark(true);
    trigger("Follow the Desktop");
    EXPECT_TRUE(is_dark() && Theme::current().is_dark);
    trigger("Light");
    EXPECT_FALSE(is_dark() || Theme::current().is_dark);
    studio::Appearance::instance().set_desktop_prefers_dark(false);
    trigger("Dark");
    EXPECT_TRUE(is_dark());
}

TEST_F(Window, ANewWindowHasTheLayoutOfTheLastOneClosed)
{
    ASSERT_NE(find("Search kernels"), nullptr);
    window.findChild<QWidget *>("palette")->hide();
    window.close();
    const StudioDriver next;
    EXPECT_EQ(next.find("Search kernels"), nullptr);
    EXPECT_NE(next.find("Inspector"), nullptr);
}

TEST_F(Window, KernelsAreCopiedBetweenWindows)
{
    open_chain();
    select("middle");
    press("Ctrl+C");
    StudioDriver other;
    other.press("Ctrl+N");
    other.press("Ctrl+V");
    EXPECT_EQ(other.kernel("middle").inputs.at(0).type, "i32");
}

TEST_F(Window, FindWorksFromAnyPanel)
{
    open_chain();
    for (const auto &[panel, name] : {std::pair{"Alt+0", "middle"}, {"Alt+6", "numbers"}}) {
        press(panel);
        press("Ctrl+F");
        type(QString(name) + '\n');
        EXPECT_THAT(document().selection(), testing::ElementsAre(kernel(name).id));
    }
}

TEST_F(Window, NoKeyHasTwoMeanings)
{
    open_chain();
    for (const char *file : {"chain.danbi", "middle.c"}) {
        open(folder / file);
        QMap<QString, QString> meanings;
        for (const QMenu *menu : window.menuBar()->findChildren<QMenu *>())
            for (const QAction *action : menu->actions())
                for (const QKeySequence &keys :
                     action->isVisible() ? action->shortcuts() : QList<QKeySequence>()) {
                    EXPECT_EQ(meanings.value(keys.toString()), "") << action->text().toStdString();
                    meanings[keys.toString()] = action->text();
                }
        EXPECT_GT(meanings.size(), 20);
    }
}

class CommandLine : public testing::Test {
protected:
    CommandResult studio(std::vector<std::string> arguments) const
    {
        arguments.insert(arguments.begin(), launch::resources().studio);
        return run_command(arguments, {.folder = folder.path(),
                                       .environment = {"DISPLAY=", "WAYLAND_DISPLAY=", "QT_QPA_PLATFORM="}});
    }

    TempFolder folder;
};

TEST_F(CommandLine, DrawsWithNoDisplay)
{
    folder.write("chain.danbi", chain_graph());
    EXPECT_EQ(studio({"--draw", "chain.danbi", "-o", "light.svg"}).status, 0);
    EXPECT_EQ(studio({"--draw", "chain.danbi", "-o", "dark.svg", "--theme", "dark"}).status, 0);
    EXPECT_THAT(folder.read("light.svg"), HasSubstr("<svg"));
    EXPECT_NE(folder.read("light.svg"), folder.read("dark.svg"));
}

TEST_F(CommandLine, BadInputGivesStatus2AndNamesTheCause)
{
    folder.write("chain.danbi", chain_graph());
    folder.write("broken.danbi", "format = = 1");
    const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
        {{"--draw", "nothing.danbi", "-o", "a.svg"}, "nothing.danbi"},
        {{"--draw", "broken.danbi", "-o", "a.svg"}, "broken.danbi:1:"},
        {{"--draw", "chain.danbi"}, "-o"},
        {{"--draw", "chain.danbi", "-o", "a.svg", "--theme", "pink"}, "pink"},
        {{"--draw", "chain.danbi", "-o", "a.svg", "--stats", "chain.danbi"}, "chain.danbi"},
        {{"--nonsense"}, "nonsense"},
        {{"chain.danbi"}, "no display"},
    };
    for (const auto &[arguments, cause] : cases) {
        const CommandResult result = studio(arguments);
        EXPECT_EQ(result.status, 2) << cause;
        EXPECT_THAT(result.err, HasSubstr(cause));
    }
    EXPECT_FALSE(folder.has("a.svg"));
}

} // namespace
} // namespace danbi::test
