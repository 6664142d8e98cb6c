// Finding a library kernel by a word, its form, a filter's plot, and graphs that are only unfinished.
#include "tests/app/studio/shell/studio_test.h"

#include "app/studio/document/adding.h"
#include "app/studio/document/diagram.h"
#include "app/studio/panels/filters/response_plot.h"
#include "app/studio/panels/problems_panel.h"
#include "graphs/file/writer.h"
#include "graphs/model/lookup.h"

#include <QLineEdit>
#include <QTest>
#include <QUndoStack>

namespace danbi::test {
namespace {

using graphs::Value;

class Forms : public StudioTest {
protected:
    // The graph is tone -> pace -> filter -> end, at 8 kHz.
    void open_filter(const std::string &use, const std::string &params, const std::string &graph_params = {},
                     const std::string &type = "f32")
    {
        const auto table = [&](const std::string &name, const std::string &used, const std::string &values) {
            return "[[kernel]]\nname = '" + name + "'\nuse = '" + used + "'\ntype = '" + type +
                   "'\nparams = {" + values + "}\n";
        };
        open(folder.write(
            "filter" + std::to_string(++graphs_) + ".danbi",
            "format = 2\nparams = {" + graph_params + "}\n" +
                "queue = [{ from = 'tone.out', to = 'pace.in' }, { from = 'pace.out', to = "
                "'filter.in' }, { from = 'filter.out', to = 'end.in' }]\n"
                "layout = { tone = [0, 0], pace = [250, 0], filter = [0, 250], end = [250, 250] }\n" +
                table("tone", "flow.sine", "sample_rate = 8000") + table("pace", "flow.throttle", "") +
                table("filter", use, params) + table("end", "flow.discard", "")));
        show_form_of("filter");
    }

    void show_form_of(const std::string &name)
    {
        document().select({kernel(name).id});
        wait_until([&] { return find("Name") && text_of("Name") == studio::qt(name); });
    }

    studio::ResponsePlot &plot() const { return dynamic_cast<studio::ResponsePlot &>(widget("Response")); }
    double decibels_at(double frequency) const { return plot().response().decibels(frequency); }
    Value value_of(const std::string &param) const
    {
        const graphs::Param *given = graphs::find_name(kernel("filter").params, param);
        return given ? given->value : Value();
    }

    void drag_grip(std::size_t edge, QPoint by)
    {
        QCoreApplication::processEvents(); // A new plot has yet to get its size.
        plot().repaint();
        const QPoint from = plot().grip_point(edge).toPoint();
        QTest::mousePress(&plot(), Qt::LeftButton, {}, from);
        for (const QPoint point : {from + by / 2, from + by}) {
            QMouseEvent move(QEvent::MouseMove, point, plot().mapToGlobal(point), Qt::NoButton,
                             Qt::LeftButton, {});
            QCoreApplication::sendEvent(&plot(), &move);
            QCoreApplication::processEvents();
        }
        QTest::mouseRelease(&plot(), Qt::LeftButton, {}, from + by);
        QCoreApplication::processEvents();
    }

private:
    int graphs_ = 0;
};

TEST_F(Forms, AFiltersResponseIsThatOfItsDesignOrItsListInTheStreamsHertz)
{
    open_filter("dsp.fir", "design = 'lowpass', cutoff = 1000");
    EXPECT_NEAR(decibels_at(0), 0, 1e-6);
    EXPECT_NEAR(decibels_at(1000), -6.02, 0.05);
    EXPECT_LT(plot().response().highest_decibels(1400, 4000), -50);
    EXPECT_EQ(text_of("About the response"), "65 taps, at 8 kHz");
    fill("cutoff", "2 kHz");
    EXPECT_NEAR(decibels_at(2000), -6.02, 0.05);
    fill("cutoff", "5k");
    EXPECT_TRUE(shows("Refused: cutoff is 5000, above half of the sample_rate 8000"));

    for (const auto &[use, params, type, frequency, decibels] :
         std::vector<std::tuple<const char *, const char *, const char *, double, double>>{
             {"dsp.fir", "taps = [0.5, 0.5], gain = 2", "f32", 2000, 3.01},
             {"dsp.complex_fir", "taps = [[0.5, 0], [0, 0.5]]", "cf32", 2000, 0},
             {"dsp.iir", "design = 'highpass', cutoff = '$(in.sample_rate / 16)'", "f32", 500, -3.01},
             {"dsp.iir", "b = [0.5], a = [1, -0.5]", "f32", 4000, -9.54},
             {"dsp.iir", "sections = [1, 0, 0, 2, 0, 0, 1, 1, 0, 2, 0, 0]", "f32", 0, -6.02},
             {"dsp.dc_block", "cutoff = 20", "f32", 20, -3.01}}) {
        open_filter(use, params, {}, type);
        EXPECT_NEAR(decibels_at(frequency), decibels, 0.01) << params;
        EXPECT_FALSE(plot().response().is_unstable()) << params;
    }
    // The poles of the second are 2 and 0.5, whose product lies on the circle.
    for (const char *params : {"b = [1], a = [1, -2.1, 0.9]", "b = [1], a = [1, -2.5, 1]"}) {
        open_filter("dsp.iir", params);
        EXPECT_TRUE(shows("This filter is unstable")) << params;
    }
    open_filter("dsp.iir", "b = [1], a = [1, -1.5, 1]");
    EXPECT_FALSE(plot().response().is_unstable());
}

TEST_F(Forms, ADragOfAnEdgeIsOneStepAndMovesTheParameterThatItRefersTo)
{
    open_filter("dsp.fir", "design = 'bandpass', cutoff = 1000, upper_cutoff = '$(2 * half)'",
                "half = { value = 1000.0, max = 1500 }");
    const int before = document().undo_stack().index();
    drag_grip(0, {-12, 5});
    EXPECT_NEAR(value_of("cutoff").real(), 1000 - 12 * plot().area().x_per_pixel(),
                2 * plot().area().x_per_pixel());
    EXPECT_EQ(document().undo_stack().index(), before + 1);
    drag_grip(0, {400, 0});
    EXPECT_GT(value_of("cutoff").real(), 1900);
    EXPECT_LT(value_of("cutoff").real(), 2000) << "It stops at the next edge";
    document().undo_stack().setIndex(before);
    wait_until([&] { return plot().edges().at(0).frequency == 1000; });

    drag_grip(1, {20, 0});
    EXPECT_EQ(value_of("upper_cutoff"), Value("$(2 * half)"));
    EXPECT_NEAR(graph().params.at(0).value.real(), 1000 + 10 * plot().area().x_per_pixel(),
                plot().area().x_per_pixel());
    drag_grip(1, {400, 0});
    EXPECT_EQ(graph().params.at(0).value, Value(1500.0));
}

TEST_F(Forms, TheKeyboardMovesAPeaksFrequencyGainAndWidthInARun)
{
    open_filter("dsp.iir", "design = 'peaking', cutoff = 500, gain_db = 6, q = 1");
    EXPECT_NEAR(decibels_at(500), 6, 1e-9);
    run_until_it_is_live();
    plot().setFocus();
    for (const char *key : {"Right", "Up", "Space", "Left"})
        press(key);
    EXPECT_GT(value_of("cutoff").real(), 500);
    EXPECT_GT(value_of("gain_db").real(), 6);
    EXPECT_GT(value_of("q").real(), 1);
    for (const char *name : {"cutoff", "gain_db", "q"})
        wait_until([&] {
            return controllers().tuning.value_in_run(page(), std::string("filter.") + name).value ==
                   Value(value_of(name).real());
        });
}

TEST_F(Forms, MovingAnEdgeThatFollowedTheStreamNeedsNoRestart)
{
    open_filter("dsp.fir", "design = 'lowpass'");
    run_until_it_is_live();
    plot().setFocus();
    press("Left");
    wait_until([&] {
        return controllers().tuning.value_in_run(page(), "filter.cutoff").value ==
               Value(value_of("cutoff").real());
    });
    // The offer comes late, so only its going away can show that the edge does not draw one.
    document().edit("Add a flag", [](graphs::Graph &edited) { edited.compile_flags = {"-DOTHER"}; });
    wait_until([&] { return shows("needs a restart"); });
    trigger("Undo Add a flag");
    wait_until([&] { return !shows("needs a restart"); });
    EXPECT_LT(controllers().tuning.value_in_run(page(), "filter.cutoff").value.real(), 2000);
}

TEST_F(Forms, ShowWhatAppliesAndSayWhenAValueHasNoEffect)
{
    window.resize(1366, 768);
    open_filter("dsp.fir", "design = 'lowpass'");
    wait_until([&] { return widget("cutoff").visibleRegion().boundingRect() == widget("cutoff").rect(); });
    EXPECT_EQ(dynamic_cast<QLineEdit &>(widget("cutoff")).placeholderText(), "2000 Hz, from tone");
    for (const char *hidden : {"upper_cutoff", "beta", "rolloff", "taps", "middle"})
        EXPECT_EQ(find(hidden), nullptr) << hidden;
    click("Advanced");
    EXPECT_NE(find("middle"), nullptr);

    fill("window", "kaiser");
    fill("beta", "5");
    widget("window").setFocus();
    press("Ctrl+A");
    type("han");
    EXPECT_EQ(find("rolloff"), nullptr) << "A half-typed value leaves the form as it is";
    type("n\n");
    EXPECT_TRUE(shows("This has no effect while") && shows("window is hann"));
    click("Remove beta");
    EXPECT_TRUE(value_of("beta").is_none());
    EXPECT_EQ(find("beta"), nullptr);
}

TEST_F(Forms, AWordFindsItsKernelFirst)
{
    open_chain();
    const std::vector<studio::PaletteEntry> entries = studio::palette_entries(document());
    for (const auto &[word, key] :
         std::vector<std::pair<const char *, const char *>>{{"lowpass", "dsp.fir:lowpass"},
                                                            {"Low Pass Filter", "dsp.fir:lowpass"},
                                                            {"tone", "flow.sine:tone"},
                                                            {"gain", "math.scale:gain"},
                                                            {"fft", "dsp.fft"},
                                                            {"noise", "flow.noise"},
                                                            {"speaker", "audio.play"},
                                                            {"wav", "io.read_audio"},
                                                            {"csv", "io.read_csv"},
                                                            {"analog.sig_source_c", "flow.sine"},
                                                            {"blocks_multiply_const_vxx", "math.scale"},
                                                            {"QT GUI Time Sink", "view.scope"},
                                                            {"null sink", "flow.discard"}})
        EXPECT_EQ(studio::search_palette(entries, word).at(0).entry->key, key) << word;
    EXPECT_EQ(std::ranges::count(entries, "audio.list_inputs", &studio::PaletteEntry::key), 0);
}

TEST_F(Forms, TheChooserSetsAKernelUpForTheWordAndTheWire)
{
    open_filter("math.scale", "", {}, "cf32");
    const auto insert = [&](const QString &word) {
        document().select({queue_into("end.in").id});
        press("Alt+0");
        press("A");
        type(word + '\n');
        return graph().kernels.back();
    };
    EXPECT_EQ(insert("lowpass").name, "lowpass");
    EXPECT_THAT(document().text(), testing::HasSubstr("design = \"lowpass\""));
    EXPECT_EQ(insert("math.map").type, "cf32");
    EXPECT_EQ(insert("tone.c").use, "");
    EXPECT_TRUE(problems().empty());
    EXPECT_EQ(insert("speaker").name, "tone2") << "What does not fit adds nothing, not even a stub";
}

TEST_F(Forms, EveryPresetIsRightAsItStands)
{
    open(folder.write("empty.danbi", "format = 2\n"));
    for (const studio::PaletteEntry &entry : studio::palette_entries(document())) {
        if (!entry.is_preset())
            continue;
        studio::add_node(document(), {entry.key}, {});
        for (const graphs::Problem &problem : document().checked().problems)
            EXPECT_TRUE(problem.is_unfinished) << entry.key << ": " << problem.message;
        if (const auto filter = studio::filter_settings(graph().kernels.at(0), document().checked())) {
            EXPECT_FALSE(studio::FilterResponse(*filter).is_refused()) << entry.key;
        }
        document().undo_stack().undo();
    }
}

TEST_F(Forms, NewKernelsAreUnfinishedAndNotWrongButDoNotRun)
{
    open(folder.write("empty.danbi", "format = 2\n"));
    for (const char *key : {"dsp.fir:lowpass", "math.scale", "new:block"})
        studio::add_node(document(), {key}, {});
    ASSERT_EQ(problems().size(), 6U);
    EXPECT_TRUE(std::ranges::none_of(problems(), &studio::ProblemRow::is_error));
    for (const studio::Card &card : document().diagram().cards)
        EXPECT_TRUE(card.badge == studio::Badge{.count = 2} && !card.inputs[0].has_problem) << card.name;
    EXPECT_THAT(text_of("Counts"), testing::AllOf(Says("6 to finish"), testing::Not(Says("problem"))));
    show_form_of("lowpass");
    EXPECT_TRUE(shows("To finish: no queue feeds the input 'lowpass.in'"));
    EXPECT_EQ(text_of("About the response"), "65 taps, if at 48 kHz");
    press("F5");
    EXPECT_THAT(text_of("Status"), Says("unfinished, so it cannot run yet: no queue"));

    fill("length", "0");
    EXPECT_TRUE(problems().at(0).is_error);
    EXPECT_THAT(text_of("Counts"), Says("1 problem · 6 to finish"));
}

} // namespace
} // namespace danbi::test
