// Live parameters on real runs: the inspector's fields, the front panel, and what needs a restart.
#include "tests/app/studio/shell/studio_test.h"

#include "app/studio/canvas/scene/drawing.h"
#include "app/studio/canvas/view/canvas_view.h"
#include "app/studio/panels/controls/value_slider.h"
#include "app/studio/viewers/views_panel.h"
#include "graphs/model/lookup.h"
#include "tests/support/command.h"

#include <QAccessible>
#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QMenu>
#include <QTest>
#include <QTreeView>
#include <QUndoStack>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace danbi::test {
namespace {

using graphs::Value;
using testing::HasSubstr;

// The kernel prints each change that reaches it, refuses a gain of 13, and loses items as it is told.
constexpr auto amp_code = R"(#include "amp.gen.h"
#include <stdio.h>
danbi_status amp_check_change(const amp_kernel *k)
{
    return k->params.gain == 13 ? danbi_fail(k, "is superstitious") : DANBI_OK;
}
danbi_status amp_change(const amp_kernel *k, const amp_kernel *old)
{
    if (k->params.lose > old->params.lose)
        danbi_count_dropped(k, (uint64_t)k->params.lose);
    printf("%.9g %s %d %g\n", k->params.gain, k->params.mode, k->params.mute, k->params.trim);
    fflush(stdout);
    return DANBI_OK;
}
danbi_status amp_fire(const amp_kernel *k, size_t n)
{
    (void)k, (void)n;
    return DANBI_OK;
}
)";

constexpr auto tuned_graph = R"(format = 2
[params]
gain = { value = 1.0, min = 0, max = 2000 }
mode = { value = "am", choices = ["am", "narrow fm"] }
mute = false
[[kernel]]
name = "tone"
use = "flow.sine"
type = "f32"
params = { sample_rate = 8000 }
[[kernel]]
name = "pace"
use = "flow.throttle"
type = "f32"
[[kernel]]
name = "amp"
inputs = [{ name = "in", type = "f32", pop = 1 }]
[kernel.params]
gain = { value = "$gain", live = true }
mode = { value = "$mode", live = true }
mute = { value = "$mute", live = true }
trim = { value = 0.5, live = true }
lose = { value = 0, live = true }
size = 4
[[queue]]
from = "tone.out"
to = "pace.in"
[[queue]]
from = "pace.out"
to = "amp.in"
[layout]
tone = [0, 0]
pace = [300, 0]
amp = [600, 0]
)";

class Tuning : public StudioTest {
protected:
    Tuning()
    {
        folder.write("amp.c", amp_code);
        folder.write("tuned.danbi", tuned_graph);
        using studio::RunSession;
        QObject::connect(&controllers().runs.session(), &RunSession::wrote, &listener_,
                         [this](RunSession::Channel channel, const studio::OutputBuffer::Piece &piece) {
                             if (channel == RunSession::Channel::output)
                                 printed += piece.text;
                         });
    }

    void start()
    {
        open(folder / "tuned.danbi");
        run_until_it_is_live();
    }
    void wait_for(const QString &values) const
    {
        wait_until([&] { return ('\n' + printed).endsWith('\n' + values + '\n'); });
    }
    void wait_for_label(const QString &text, bool is_shown = true) const
    {
        wait_until([&] { return shows(text) == is_shown; });
    }
    Value value_of(const std::string &name) const { return graphs::find_name(graph().params, name)->value; }
    studio::ValueSlider &slider(const QString &name) const
    {
        return dynamic_cast<studio::ValueSlider &>(widget(name));
    }

    // Moves the handle pixel by pixel from its left end to its right end, with no event loop in between.
    void drag_to_the_end(const QString &name) const
    {
        QWidget &target = widget(name);
        QPoint point(8, target.height() / 2);
        QTest::mousePress(&target, Qt::LeftButton, {}, point);
        for (; point.x() < target.width(); ++point.rx()) {
            QMouseEvent move(QEvent::MouseMove, point, target.mapToGlobal(point), Qt::NoButton,
                             Qt::LeftButton, {});
            QCoreApplication::sendEvent(&target, &move);
        }
        QTest::mouseRelease(&target, Qt::LeftButton, {}, point);
    }

    QString printed;

private:
    QObject listener_;
};

TEST_F(Tuning, ATypedValueTakesEffectWholeAndIsUndoneAndARefusalStandsAtItsField)
{
    start();
    widget("gain is live");
    widget("value of gain").setFocus();
    press("Ctrl+A");
    type("1500m");
    wait_for("1.5 am 0 0.5");
    EXPECT_EQ(printed, "1.5 am 0 0.5\n");

    fill("value of gain", "13");
    wait_for_label("superstitious");
    wait_for_label("The change of gain needs a restart");
    EXPECT_EQ(text_of("Control of gain"), "1.5");
    fill("value of gain", "2");
    wait_for("2 am 0 0.5");
    wait_for_label("needs a restart", false);
    EXPECT_EQ(value_of("gain"), Value(2.0));

    select("amp");
    EXPECT_EQ(find("size is live"), nullptr);
    fill("value of trim", "0.25");
    wait_for("2 am 0 0.25");
    trigger("Undo Change value");
    wait_for("2 am 0 0.5");
    trigger("Redo Change value");
    wait_for("2 am 0 0.25");
    drag_to_the_end("Drag trim");
    wait_for("2 am 0 " + QString::number(slider("Drag trim").scale().range().high));
    trigger("Undo Change amp.trim");
    wait_for("2 am 0 0.25");
}

TEST_F(Tuning, TheFrontPanelEditsTheRunAndTheGraphAndADragIsOneStep)
{
    start();
    drag_to_the_end("Slider of gain");
    wait_for("2000 am 0 0.5");
    wait_until([&] { return value_of("gain") == Value(2000.0); });
    EXPECT_LE(printed.count('\n'), 2);
    EXPECT_EQ(document().undo_stack().count(), 1);

    widget("Slider of gain").setFocus();
    press("Left");
    wait_for("1990 am 0 0.5");
    EXPECT_EQ(QAccessible::queryAccessibleInterface(&widget("Slider of gain"))->text(QAccessible::Value),
              "1990");
    choose("Control of mode", "narrow fm");
    click("Control of mute");
    fill("Control of gain", "1.2 k");
    wait_for("1200 narrow fm 1 0.5");
    fill("Control of gain", "3k");
    wait_for_label("It must be at most 2000");
    fill("Control of gain", "13");
    wait_for_label("superstitious");
    wait_until([&] { return text_of("Control of gain") == "1200"; });
    EXPECT_EQ(value_of("gain"), Value(1200.0));

    emit window.findChild<studio::ViewsPanel *>()->parameter_picked("gain", 1e9);
    wait_for("2000 narrow fm 1 0.5");
    emit window.findChild<studio::ViewsPanel *>()->parameter_picked("amp.size", 3);
    EXPECT_THAT(text_of("Status"), Says("no live number"));
    wait_until([&] { return value_of("gain") == Value(2000.0); });

    click("Fill the window");
    EXPECT_EQ(find("Inspector"), nullptr);
    EXPECT_FALSE(canvas().isVisible());
    document().undo_stack().setIndex(0);
    wait_for("1 am 0 0.5");
    EXPECT_FALSE(dynamic_cast<QCheckBox &>(widget("Control of mute")).isChecked());
    press("Esc");
    EXPECT_TRUE(canvas().isVisible() && find("Inspector") && find("Slider of gain"));
}

TEST_F(Tuning, OtherEditsOfferARestartButMovesNotesAndKnobsDoNot)
{
    start();
    const auto &edits = controllers().tuning.edits();
    select("amp");
    press("Shift+Down");
    fill("Label", "louder");
    fill("value of trim", "0.75");
    fill("value of size", "5");
    wait_for_label("The change of amp.size needs a restart.");
    EXPECT_TRUE(shows("This needs a restart."));
    trigger("Undo Change value");
    wait_until([&] { return edits.restart_reason().isEmpty(); });

    click("May sleep in a system call");
    wait_for_label("The change of the graph needs a restart.");
    trigger("Undo Change blocking");
    wait_until([&] { return edits.restart_reason().isEmpty(); });

    document().edit("Add a folder", [](graphs::Graph &edited) { edited.compile_flags = {"-Iheaders"}; });
    wait_for_label("The change of the graph needs a restart.");
    trigger("Undo Add a folder");
    wait_until([&] { return edits.restart_reason().isEmpty(); });

    // Live values still reach a run whose graph has an error.
    fill("Stack", "huge");
    wait_for_label("The graph has errors");
    fill("value of trim", "0.125");
    wait_for("1 am 0 0.125");
    fill("Stack", "");

    folder.write("amp.c", std::string(amp_code) + "// edited\n");
    wait_for_label("The change of amp.c needs a restart.");
    const qint64 before = controllers().runs.session().process_id();
    click("Restart now");
    EXPECT_NE(controllers().runs.session().process_id(), before);
    wait_for_label("needs a restart", false);
}

TEST_F(Tuning, AnUnsavedSubgraphIsFollowedAndAnOverrideIsTurnedInPlaceOfTheFile)
{
    folder.write("outer.danbi", "format = 2\n[params]\nlevel = 3.0\n[[kernel]]\nname = 'band'\n"
                                "use = './tuned.danbi'\nparams = { gain = '$level' }\n");
    open(folder / "outer.danbi");
    studio::GraphPage &outer = page();
    outer.run_options.parameters["level"] = "4";
    run_until_it_is_live();
    EXPECT_TRUE(shows("The run options override this with 4."));
    fill("Control of level", "5");
    wait_for("5 am 0 0.5");
    wait_until([&] { return outer.run_options.parameters["level"] == "5"; });
    EXPECT_FALSE(outer.is_modified());

    double_click_canvas(point_of(canvas(), kernel("band").id));
    fill("value of mute", "true");
    select("amp");
    fill("value of trim", "0.25");
    wait_for("5 am 1 0.25");
    expect_message("Discard");
    press("Ctrl+W");
    wait_for("5 am 0 0.5");
}

TEST_F(Tuning, AnAttachedRunHasControlsThatFollowOtherViewers)
{
    Command program({danbi_program(), "run", folder / "tuned.danbi", "--listen", folder / "socket"});
    wait_until([this] { return folder.has("socket"); });
    ASSERT_EQ(controllers().debugging.attach(studio::qt_path(folder / "socket")), "");
    fill("Control of gain", "7");
    ASSERT_EQ(run_command({danbi_program(), "set", folder / "socket", "mode=narrow fm"}).status, 0);
    wait_until(
        [&] { return dynamic_cast<QComboBox &>(widget("Control of mode")).currentText() == "narrow fm"; });
    wait_for_label("The run was set to narrow fm from outside.");

    select("amp");
    fill("Control of amp.trim", "0.25");
    wait_until([&] { return controllers().tuning.value_in_run(page(), "amp.trim").value == Value(0.25); });
    EXPECT_EQ(value_of("gain"), Value(1.0));
    EXPECT_FALSE(shows("needs a restart") || shows("cannot be changed"));
    press("Shift+F5");
    wait_for_the_end();
    EXPECT_THAT(program.finish().out, HasSubstr("7 narrow fm 0 0.25\n"));
}

TEST_F(Tuning, ChangesAreRecordedListedAndReplayedAndLossesAreMarked)
{
    open(folder / "tuned.danbi");
    expect_dialog([this](QDialog &dialog) {
        fill("Record to", "turned.txt");
        dialog.accept();
    });
    press("Ctrl+F5");
    run_until_it_is_live();
    wait_until([&] { return text_of("Counts").contains("of real time"); });
    select("amp");
    fill("value of lose", "4100");
    wait_until([&] { return text_of("Status").contains("amp dropped 4.1 k items."); });
    const auto &tags = canvas().findChild<studio::CanvasView *>()->drawing().tags;
    wait_until([&] { return std::ranges::count(tags, "Dropped 4.1 k", &studio::Tag::text) == 1; });
    press("Alt+3");
    const auto &table = *dynamic_cast<QTreeView &>(*QApplication::focusWidget()).model();
    EXPECT_EQ(table.index(2, table.columnCount() - 2).data().toString(), "4.1 k");
    press("Shift+F5");
    wait_for_the_end();
    EXPECT_THAT(folder.read("turned.txt"), HasSubstr("lose=4100"));
    trigger("Runs");
    click_row("Runs", 0);
    wait_until([&] { return text_of("About the run").contains("lose=4100"); });

    folder.write("turned.txt", "amp 100 trim=0.125\n");
    page().run_options = {.replay_changes = "turned.txt"};
    run_until_it_is_live();
    wait_for("1 am 0 0.125");
}

TEST_F(Tuning, OneClickMakesASliderWhoseBoundsTheInspectorEdits)
{
    open(folder / "tuned.danbi");
    select("tone");
    EXPECT_EQ(find("Make a slider for sample_rate"), nullptr);
    click("Make a slider for frequency");
    EXPECT_EQ(graphs::find_name(kernel("tone").params, "frequency")->value, Value("$frequency"));
    EXPECT_TRUE(slider("Slider of frequency").scale().is_logarithmic());
    EXPECT_EQ(text_of("Maximum of frequency"), "4000");
    fill("Minimum of frequency", "100");
    wait_until([&] { return slider("Slider of frequency").scale().range().low == 100; });
    drag_to_the_end("Slider of frequency");
    EXPECT_EQ(value_of("frequency"), Value(4000.0));
    fill("Choices of frequency", "1k, 4k");
    choose("Control of frequency", "1000");
    fill("Latency (s)", "5m");
    select("amp");
    click("Details of size");
    click("Live: may change in a run");
    click("Is a clock: real time paces it");
    EXPECT_TRUE(problems().empty());
    EXPECT_THAT(document().text(),
                testing::AllOf(HasSubstr("value = 1000.0, min = 100, max = 4000, choices = [1000, 4000]"),
                               HasSubstr("latency = 0.005"), HasSubstr("size = { value = 4, live = true }"),
                               HasSubstr("clock = true")));
}

TEST_F(Tuning, ADevicesFieldListsWhatIsThereOnRequestOrSaysWhyNot)
{
    folder.write("packs/rig/pack.toml", R"(format = 2
[[kernel]]
name = "listen"
outputs = [{ name = "out", type = "f32" }]
params = { device = { type = "string", value = "", devices = "list" } }
[[kernel]]
name = "list"
outputs = [{ name = "out", type = "u8" }]
)");
    folder.write("packs/rig/listen.c", "");
    folder.write("packs/rig/list.c", R"(#include "rig_list.gen.h"
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
danbi_status rig_list_fire(const rig_list_kernel *k)
{
    static const char lines[] = "usb 0\tLeft & right\n7\tSeventh\n";
    if (access("plugged", F_OK) != 0) {
        close(open("gate", O_RDONLY)); // It waits here until the test has seen the menu.
        return danbi_fail(k, "finds no driver");
    }
    memcpy(danbi_reserve_push(k->out, sizeof lines - 1), lines, sizeof lines - 1);
    danbi_commit_push(k->out);
    return DANBI_DONE;
}
)");
    ASSERT_EQ(mkfifo((folder / "gate").c_str(), 0600), 0);
    open(folder.write("rig.danbi", "format = 2\n[[kernel]]\nname = 'ear'\nuse = 'rig.listen'\n"));
    select("ear");
    const auto open_menu = [this]() -> QMenu & {
        widget("device").setFocus();
        press("Alt+Down");
        return dynamic_cast<QMenu &>(*QApplication::activePopupWidget());
    };
    QMenu &without = open_menu();
    EXPECT_EQ(without.actions().at(0)->text(), "Looking for devices…");
    wait_until([this] { return close(::open((folder / "gate").c_str(), O_WRONLY | O_NONBLOCK)) == 0; });
    wait_for_label("finds no driver");
    without.close();

    folder.write("plugged", "");
    QMenu &with = open_menu();
    wait_until([&] { return with.actions().size() == 3; });
    EXPECT_EQ(with.actions().at(1)->text(), "Left && right");
    with.actions().at(2)->trigger();
    EXPECT_EQ(kernel("ear").params.at(0).value, Value("7"));
    EXPECT_FALSE(shows("finds no driver"));
}

} // namespace
} // namespace danbi::test
