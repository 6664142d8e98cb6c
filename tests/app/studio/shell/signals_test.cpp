// What streams carry, as the editor shows it and offers to mend it.
#include "tests/app/studio/shell/studio_test.h"

#include "app/studio/canvas/scene/drawing.h"
#include "app/studio/canvas/view/canvas_view.h"
#include "app/studio/document/diagram.h"
#include "app/studio/panels/inspector/field_text.h"
#include "app/studio/panels/plot/plot.h"
#include "graphs/model/lookup.h"

#include <QLineEdit>

namespace danbi::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string library_kernel(const std::string &name, const std::string &use, const std::string &params = {})
{
    return "[[kernel]]\nname = '" + name + "'\nuse = '" + use + "'\ntype = 'f32'\nparams = {" + params +
           "}\n";
}

std::string wire(const std::string &from, const std::string &to)
{
    return "[[queue]]\nfrom = '" + from + ".out'\nto = '" + to + "'\n";
}

// A Sun audio file of two frames. Its 16-bit samples are quarters, counted upwards from 0.
std::string stereo_sound(std::uint32_t rate)
{
    std::string bytes = ".snd";
    for (const std::uint32_t word : {24U, 8U, 3U, rate, 2U, 0x00002000U, 0x40006000U})
        for (const int shift : {24, 16, 8, 0})
            bytes += static_cast<char>(word >> shift);
    return bytes;
}

class Signals : public StudioTest {
protected:
    void open_text(const std::string &text, int format = 2)
    {
        open(folder.write("graph.danbi", "format = " + std::to_string(format) + "\n" + text));
    }

    const studio::Drawing &drawing() const { return canvas().findChild<studio::CanvasView *>()->drawing(); }
    std::string carried_into(const std::string &input) const
    {
        return streams::stream_text(drawing().edge(queue_into(input).id)->stream());
    }
    QString grey_text(const QString &field) const
    {
        return dynamic_cast<QLineEdit &>(widget(field)).placeholderText();
    }

    const std::string filtered_tone =
        library_kernel("tone", "flow.sine", "channels = 2") + library_kernel("mean", "math.mean") +
        library_kernel("end", "flow.discard") + wire("tone", "mean.in") + wire("mean", "end.in");
};

TEST_F(Signals, WiresAndEmptyFieldsFollowATypedRate)
{
    open_text(filtered_tone);
    EXPECT_EQ(carried_into("mean.in"), "48 kHz, 2 ch");
    select("mean");
    click("Advanced");
    wait_until([&] { return grey_text("channels") == "2, from tone"; });
    select("tone");
    fill("sample_rate", "88.2k");
    EXPECT_EQ(graphs::find_name(kernel("tone").params, "sample_rate")->value, graphs::Value(88200));
    EXPECT_EQ(carried_into("end.in"), "44.1 kHz, 2 ch");
}

TEST_F(Signals, KeysDisableAndBypassTheSelection)
{
    open_text(filtered_tone);
    select("mean");
    press("B");
    EXPECT_TRUE(kernel("mean").bypass);
    EXPECT_EQ(carried_into("end.in"), "48 kHz, 2 ch");
    select("tone");
    press("B");
    EXPECT_FALSE(kernel("tone").bypass);
    press("D");
    press("Ctrl+A");
    press("D");
    EXPECT_TRUE(std::ranges::none_of(graph().kernels, &graphs::Kernel::enabled));
    press("D");
    EXPECT_TRUE(std::ranges::all_of(graph().kernels, &graphs::Kernel::enabled));
}

TEST_F(Signals, AMismatchThatOnlyARunFindsIsMendedByOneClick)
{
    folder.write("a.au", stereo_sound(44100));
    folder.write("b.au", stereo_sound(48000));
    open_text(library_kernel("a", "io.read_audio", "path = 'a.au'") +
              library_kernel("b", "io.read_audio", "path = 'b.au'") + library_kernel("sum", "math.add") +
              library_kernel("end", "flow.discard") + wire("a", "sum.in0") + wire("b", "sum.in1") +
              wire("sum", "end.in"));
    EXPECT_EQ(carried_into("sum.in0"), "");
    run_until_it_ends();
    EXPECT_EQ(carried_into("sum.in0"), "44.1 kHz, 2 ch");
    ASSERT_FALSE(drawing().tags.empty());
    EXPECT_EQ(drawing().tags[0].text, "Insert dsp.resample");
    EXPECT_TRUE(drawing().edge(drawing().tags[0].element)->edge.badge.has_error);

    const auto &view = *canvas().findChild<studio::CanvasView *>();
    click_canvas(view.mapFromScene(studio::place_tags(drawing(), view.zoom())[0].center()));
    EXPECT_EQ(kernel("resample").use, "dsp.resample");
    EXPECT_FALSE(
        drawing().card(kernel("resample").id)->rect().intersects(drawing().card(kernel("sum").id)->rect()));
    run_until_it_ends();
    EXPECT_EQ(outcome(), studio::RunSession::Outcome::finished);
    EXPECT_EQ(carried_into("sum.in0"), carried_into("sum.in1"));
}

TEST_F(Signals, AViewTakesItsAxisAndTracesFromAFilesHeader)
{
    folder.write("a.au", stereo_sound(8000));
    open_text(library_kernel("a", "io.read_audio", "path = 'a.au'") + library_kernel("scope", "view.scope") +
              wire("a", "scope.in"));
    run_until_it_ends();
    const studio::Chart &chart = dynamic_cast<studio::Plot &>(widget("Scope of scope")).chart();
    ASSERT_EQ(chart.traces.size(), 2U);
    EXPECT_THAT(chart.traces[0].values, ElementsAre(0, 0.5));
    EXPECT_THAT(chart.traces[1].values, ElementsAre(0.25, 0.75));
    EXPECT_EQ(chart.traces[1].step, 1.0 / 8000);

    select("scope");
    click("Advanced");
    wait_until([&] { return grey_text("sample_rate") == "8000 Hz, from a"; });
    select("a");
    fill("path", "b.au");
    select("scope");
    wait_until([&] { return grey_text("sample_rate") == "from a"; });
}

TEST_F(Signals, AnOldFileChangesOnlyWhenItIsSaved)
{
    open_text("# mine\n" + library_kernel("tone", "flow.sine", "rate = 8000, count = 1") +
                  library_kernel("end", "flow.discard") + wire("tone", "end.in"),
              1);
    const std::string old = folder.read("graph.danbi");
    EXPECT_TRUE(shows("older format"));
    run_until_it_ends();
    EXPECT_EQ(folder.read("graph.danbi"), old);
    press("Ctrl+S");
    EXPECT_THAT(folder.read("graph.danbi"), testing::AllOf(HasSubstr("format = 2"), HasSubstr("# mine"),
                                                           HasSubstr("sample_rate = 8000")));
    EXPECT_FALSE(shows("older format"));
}

TEST(Fields, TakeMetricPrefixes)
{
    using graphs::Value, studio::Expect, studio::parse_field;
    EXPECT_EQ(parse_field("2k", Expect::anything), Value(2000));
    EXPECT_EQ(parse_field("100.1M", Expect::anything), Value(100'100'000));
    EXPECT_EQ(parse_field("-1.5 kHz", Expect::anything), Value(-1500));
    EXPECT_EQ(parse_field("75u", Expect::anything), Value(75e-6));
    EXPECT_EQ(parse_field("2.4M", Expect::literal), Value(2.4e6));
    EXPECT_EQ(parse_field("1k 2k", Expect::list), parse_field("1000, 2000", Expect::list));
    EXPECT_EQ(parse_field("$(rate / 1.5k)", Expect::anything), Value("$(rate / 1500.0)"));
    for (const char *text : {"2k.wav", "run_2k", "my 2k file", "2km"})
        EXPECT_EQ(parse_field(text, Expect::anything), Value(text));
    EXPECT_EQ(parse_field("2k", Expect::text), Value("2k"));
    EXPECT_EQ(parse_field("16M", Expect::size), Value("16M"));
    EXPECT_EQ(studio::field_text(Value("2k"), Expect::literal), "\"2k\"");
}

} // namespace
} // namespace danbi::test
