// Packs in the editor: their documentation, a broken one, and saving a kernel into one.
#include "tests/app/studio/shell/studio_test.h"

#include "app/studio/panels/code/code_editor.h"
#include "app/studio/panels/problems_panel.h"

#include <QDialog>
#include <QListWidget>

namespace danbi::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr auto manifest = R"(format = 2 # mine
[[kernel]]
name = "thin"
note = "Keeps some.\nDrops the <b>rest</b>."
inputs = [{ name = "in", type = "f32", pop = "$step", note = "What to thin" }]
params = { step = { type = "i64", value = 2, note = "Items for each one kept" } })";

class Packs : public StudioTest {
protected:
    // A source with a record, a buffer, a header, and a rate that is a parameter of the graph.
    void open_graph_with_a_kernel_worth_keeping()
    {
        folder.write("work/util/twice.h", "#define TWICE(x) (2 * (x))\n");
        folder.write("work/greet.c", R"(#include "greet.gen.h"
#include "util/twice.h"
danbi_status greet_fire(const greet_kernel *k, size_t n)
{
    for (size_t i = 0; i < n * k->rates.out.push; ++i)
        k->out[i] = (pair){k->letters[0], (uint8_t)('0' + TWICE(k->params.size))};
    return DANBI_OK;
})");
        open(folder.write("work/first.danbi", R"toml(format = 2
params = { size = 3 }
type = [{ name = "pair", fields = [{ name = "a", type = "u8" }, { name = "b", type = "u8" }] }]
buffer = [{ name = "abc", type = "u8", values = [97] }]
queue = [{ from = "greet.out", to = "write.in" }]
[[kernel]]
name = "greet"
firings = 1
outputs = [{ name = "out", type = "pair", push = "$size" }]
params = { size = "$(size + 1)" }
buffers = { letters = "abc" }
[[kernel]]
name = "write"
use = "io.write"
type = "pair"
)toml"));
        select("greet");
    }

    void save_into_mine()
    {
        expect_dialog([&](QDialog &) { type("\n"); });
        trigger("Save Kernel into a Pack…");
    }
};

TEST_F(Packs, ThePaletteAndTheInspectorShowTheWholeDocumentation)
{
    folder.write("packs/mine/pack.toml", manifest);
    open_chain();
    press("Alt+1");
    type("mine thin");
    const QString shown = widget("Documentation").property("plainText").toString();
    for (const char *part :
         {"Drops the <b>rest</b>.", "→ in (f32): What to thin", "step = 2: Items for each one kept"})
        EXPECT_THAT(shown, Says(part));
    type("\n");
    click("More about it");
    click("Details of step");
    for (const char *part : {"Drops the <b>rest</b>.", "What to thin", "Items for each one kept"})
        wait_until([&] { return shows(part); });
}

TEST_F(Packs, AGroupOfThePaletteFoldsByMouseAndUnfoldsByKey)
{
    const auto &list = dynamic_cast<QListWidget &>(widget("Palette entries"));
    click_row("Palette entries", 0);
    EXPECT_TRUE(list.item(1)->isHidden());
    type("\n");
    EXPECT_FALSE(list.item(1)->isHidden());

    const int pack = list.row(list.findItems("AUDIO", Qt::MatchExactly).at(0));
    EXPECT_TRUE(list.item(pack + 1)->isHidden()) << "A pack starts folded";
    click_row("Palette entries", pack);
    EXPECT_FALSE(list.item(pack + 1)->isHidden());
}

TEST_F(Packs, ABrokenPackIsReportedTheOthersLoadAndItCanBeMendedHere)
{
    folder.write("packs/mine/pack.toml", "format = 2\ncolour = 1\n");
    open_chain({}, "firings = 1");
    EXPECT_EQ(text_of("Broken packs"), "1 broken pack");
    run_until_it_ends();
    EXPECT_EQ(outcome(), studio::RunSession::Outcome::finished);

    click("Broken packs");
    ASSERT_EQ(problems().size(), 1);
    EXPECT_EQ(problems()[0].place, "mine/pack.toml:2");
    click_row("Problems", 0);
    EXPECT_THAT(window.windowTitle(), Says("pack.toml"));
    press("Alt+0");
    type("#");
    press("Ctrl+S");
    EXPECT_TRUE(problems().empty());
    EXPECT_EQ(find("Broken packs"), nullptr);
}

TEST_F(Packs, ASavedKernelRunsInThisGraphAndInAnother)
{
    open_graph_with_a_kernel_worth_keeping();
    save_into_mine();
    EXPECT_EQ(kernel("greet").use, "mine.greet");
    EXPECT_EQ(folder.read("work/packs/mine/greet.c"), folder.read("work/greet.c"));
    run_until_it_ends();
    EXPECT_THAT(text_of("Output"), Says("a8a8a8\n"));

    std::filesystem::create_directory(folder / "other");
    std::filesystem::rename(folder / "work/packs", folder / "other/packs");
    open(folder.write("other/second.danbi", R"(format = 2
buffer = [{ name = "z", type = "u8", values = [122] }]
kernel = [{ name = "hello", use = "mine.greet", buffers = { letters = "z" } }, { name = "write", use = "io.write", type = "pair" }]
queue = [{ from = "hello.out", to = "write.in" }]
)"));
    run_until_it_ends();
    EXPECT_THAT(text_of("Output"), Says("z8z8z8\n"));
}

TEST_F(Packs, SavingAppendsToAManifestAndOverwritesNothing)
{
    folder.write("work/packs/mine/pack.toml", manifest);
    folder.write("work/packs/mine/greet.c", "// another");
    open_graph_with_a_kernel_worth_keeping();
    expect_dialog([&](QDialog &) {
        type("\n");
        EXPECT_TRUE(shows("already has another greet.c"));
        fill("Kernel", "thin");
        type("\n");
        EXPECT_TRUE(shows("already has a kernel named thin"));
        EXPECT_EQ(folder.read("work/packs/mine/pack.toml"), manifest);
        fill("Kernel", "hello");
        type("\n");
    });
    trigger("Save Kernel into a Pack…");
    EXPECT_EQ(folder.read("work/packs/mine/greet.c"), "// another");
    EXPECT_THAT(folder.read("work/packs/mine/pack.toml"),
                testing::AllOf(StartsWith(manifest), HasSubstr("\"hello\"")));
    EXPECT_TRUE(problems().empty());
    press("Alt+0");
    press("Ctrl+Z");
    EXPECT_FALSE(page().is_modified());
}

TEST_F(Packs, AFaultInAnExpressionLeadsToItsKernelAndAFixedParameterAddsPorts)
{
    open(folder.write("sums.danbi", R"(format = 2
queue = [{ from = "ramp.out", to = "map.in" }, { from = "map.out", to = "add.in0" }, { from = "add.out", to = "drop.in" }]
kernel = [
    { name = "ramp", use = "flow.ramp", type = "f32", params = { count = 3 } },
    { name = "map", use = "math.map", type = "f32" },
    { name = "add", use = "math.add", type = "f32", params = { ways = 1 } },
    { name = "drop", use = "flow.discard", type = "f32" },
])"));
    select("map");
    fill("expression", "x * speed");
    select("add");
    run_until_it_ends();
    ASSERT_FALSE(problems().empty());
    EXPECT_THAT(problems()[0].text, Says("speed"));
    click_row("Problems", 0);
    EXPECT_THAT(document().selection(), testing::ElementsAre(kernel("map").id));

    select("add");
    fill("ways", "3");
    EXPECT_EQ(document().interface(kernel("add").id)->inputs.back().name, "in2");
}

TEST_F(Packs, OnlyTheUsersOwnKernelCanBeSaved)
{
    open_chain();
    select("sink");
    trigger("Save Kernel into a Pack…");
    EXPECT_THAT(text_of("Status"), Says("one of your own kernels"));
}

} // namespace
} // namespace danbi::test
