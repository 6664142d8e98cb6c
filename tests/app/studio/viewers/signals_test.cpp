// What the waterfall, the constellation, the eye, the XY plot, the number and the meter make of known
// signals.
#include "tests/app/studio/viewers/instruments.h"

namespace danbi::studio {
namespace {

using Tone = std::complex<float>;

std::vector<Tone> tone_at(double cycles, std::size_t count)
{
    return signal(count, [=](double i) { return Tone(std::polar(1.0, turn * cycles * i)); });
}

TEST_F(Instruments, AWaterfallKeepsAStationInItsColumnWhileTheRadioIsTuned)
{
    ViewSettings settings{.points = 4096, .sample_rate = 4096e3, .centre_frequency = 100e6, .rows = 8};
    make(make_waterfall, "cf32", settings);
    feed(0, tone_at(0.25, 8192));
    settings.centre_frequency = 101.024e6;
    instrument->adjust(settings);
    feed(1'000'000, tone_at(0, 8192));
    feed(2'000'000, tone_at(0, 8192));
    EXPECT_EQ(plot().shown_x().low, 101.024e6 - 2048e3);
    EXPECT_THAT(summary(), HasSubstr("3 rows")) << "a catch after a gap is one row";

    // There are eight bins in a pixel, and the carrier is not lost among them.
    const PlotArea area = plot().area();
    const auto lightness = [&](double frequency, double y) {
        const QPoint point = area.point_of(frequency, y).toPoint();
        return std::max({qGray(picture.pixel(point)), qGray(picture.pixel(point - QPoint(1, 0))),
                         qGray(picture.pixel(point + QPoint(1, 0)))});
    };
    for (const double y : {-0.5, -1.5, -2.5}) {
        EXPECT_GT(lightness(101.024e6, y), 200) << y;
        EXPECT_LT(lightness(100.5e6, y), 60) << y;
    }
    EXPECT_THAT(plot().chart().raster->reading(101.024e6, -2.5), ElementsAre("101.024 MHz", "2 ms", "0 dB"));
    EXPECT_THAT(csv(), testing::AllOf(HasSubstr("\"seconds / hertz\",97952000,97953000,"),
                                      HasSubstr("\"seconds / hertz\",98976000,")));
}

TEST_F(Instruments, AWaterfallThatScrollsLooksAsOneThatIsDrawnAfresh)
{
    for (const double rows : {16, 1000}) {
        const ViewSettings settings{.points = 64, .minimum = -60, .rows = rows};
        make(make_waterfall, "cf32", settings);
        const std::unique_ptr<Instrument> unseen =
            make_waterfall({.shape = shape("cf32"), .settings = settings});
        unseen->display().resize(instrument->display().size());
        for (std::uint64_t i = 0; i < 10; ++i) {
            feed(i * 320, tone_at(0.03 * double(i), 320));
            unseen->feed(i * 320, bytes_of(tone_at(0.03 * double(i), 320)));
        }
        EXPECT_THAT(summary(), HasSubstr(rows == 16 ? "16 rows" : "50 rows"));
        EXPECT_TRUE(picture == unseen->display().grab().toImage()) << rows;
    }
}

TEST_F(Instruments, ASpectrumForgetsItsAverageWhenItIsRetuned)
{
    ViewSettings settings{.points = 64, .sample_rate = 64, .centre_frequency = 1000};
    make(make_spectrum, "cf32", settings);
    feed(0, tone_at(0.25, 512));
    settings.centre_frequency = 2000;
    instrument->adjust(settings);
    feed(512, tone_at(-0.25, 64));
    EXPECT_THAT(summary(), HasSubstr("Peak 0 dB at 1.984 kHz"));
    EXPECT_LT(trace().values[48], -100);
}

TEST_F(Instruments, AConstellationCountsSymbolsFromTheStartOfTheStream)
{
    make(make_constellation, "cf32", {.points = 3, .samples_per_symbol = 2.5, .offset = 1});
    feed(1000, signal(12, [](double i) { return Tone(float(1000 + i), -0.1F); }));
    EXPECT_THAT(trace().xs, ElementsAre(1006, 1009, 1011));
    EXPECT_EQ(plot().shown_x(), plot().shown_y());
    EXPECT_EQ(plot().area().rect.width(), plot().area().rect.height());
    EXPECT_EQ(csv(), "\"sample\",\"re\",\"im\"\n1006,1006,-0.1\n1009,1009,-0.1\n1011,1011,-0.1\n");
}

TEST_F(Instruments, AnEyeStandsStillAcrossGapsAtAFractionalSymbolLength)
{
    make(make_eye, "f64", {.samples_per_symbol = 6.4, .offset = 2, .sweeps = 10});
    for (const std::uint64_t first : {0, 100'003, 7'777'777}) {
        feed(first, signal(100, [&](double i) { return std::sin(turn * (double(first) + i - 2) / 6.4); }));
        EXPECT_THAT(summary(), HasSubstr("10 sweeps"));
        ASSERT_GT(trace().values.size(), 130);
        for (std::size_t i = 0; i < trace().values.size(); ++i)
            ASSERT_TRUE(std::isnan(trace().xs[i]) ||
                        std::abs(trace().values[i] - std::sin(turn * trace().xs[i])) < 1e-6);
    }
}

TEST_F(Instruments, AnXyPlotPairsChannelsOrALoneSignalWithItsPast)
{
    make(make_xy, "i16", {.channels = 2});
    feed<std::int16_t>(1, {9, 1, 10, 2, 20, 3});
    EXPECT_THAT(trace().xs, ElementsAre(1, 2));
    EXPECT_THAT(trace().values, ElementsAre(10, 20));
    feed<std::int16_t>(7, {30});
    EXPECT_EQ(csv(), "\"ch 0\",\"ch 1\"\n1,10\n2,20\n3,30\n");

    make(make_xy, "i16");
    feed<std::int16_t>(0, {5, 6, 7});
    EXPECT_THAT(trace().xs, ElementsAre(5, 6));
    EXPECT_THAT(trace().values, ElementsAre(6, 7));
}

TEST_F(Instruments, ANumberIsTheLatestValue)
{
    make(make_number, "f32", {.channels = 2, .unit = "<b>V", .digits = 3});
    feed<float>(0, {1, 2, 0.5, -100100000, 7});
    EXPECT_EQ(spoken(), "ch 0: 0.500 <b>V, ch 1: -100100000 <b>V");
    make(make_number, "i64");
    feed<std::int64_t>(4, {9007199254740993});
    EXPECT_EQ(spoken(), "9007199254740993");
    EXPECT_EQ(csv(), "\"items\",\"value\"\n4,9007199254740993\n");
}

TEST_F(Instruments, AMeterReadsDecibelsOfFullScaleAndHoldsItsPeak)
{
    make(make_meter, "i16", {.sample_rate = 1000, .channels = 2, .hold = 2});
    feed(0, signal(2000, [](double i) {
             return std::int16_t(int(i) % 2 == 0 ? 16384 * std::sin(turn * i / 40) : 0);
         }));
    EXPECT_EQ(spoken(), "ch 0 level -9.0, peak -6.0; ch 1 level -∞, peak -∞");
    const std::vector<std::int16_t> quiet(3000, 328);
    feed(2000, quiet);
    EXPECT_THAT(spoken(), HasSubstr("peak -6.0"));
    feed(5000, quiet);
    EXPECT_THAT(spoken(), HasSubstr("peak -40.0; ch 1"));
    EXPECT_EQ(summary(), "Highest -6.0 dBFS");

    feed<std::int16_t>(15998, {-32768, 0});
    EXPECT_EQ(summary(), "Highest 0.0 dBFS · 1 clipped · sees 50% of the frames");
    QTest::mouseClick(&instrument->display(), Qt::LeftButton);
    feed(16000, quiet);
    EXPECT_EQ(summary(), "Highest -40.0 dBFS");

    make(make_meter, "u8");
    feed<std::uint8_t>(0, {128, 192});
    EXPECT_EQ(summary(), "Highest -6.0 dBFS");
}

TEST_F(Instruments, SavedNumbersAreExactAndTextStaysText)
{
    make(make_scope, "u64", {.sample_rate = 10});
    feed<std::uint64_t>(0, {18446744073709551615U, 1, 2, 3});
    EXPECT_EQ(csv(), "\"seconds\",\"value\"\n0,18446744073709551615\n0.1,1\n0.2,2\n0.3,3\n");

    make(make_scope, "f64");
    feed<double>(0, {0.1 + 0.2, NAN, -INFINITY});
    EXPECT_EQ(csv(), "\"items\",\"value\"\n0,0.30000000000000004\n1,nan\n2,-inf\n");
    EXPECT_THAT(summary(), HasSubstr("2 not finite"));

    make(make_text, "u8");
    instrument->feed(0, "=1+1\n @x\nsay \"a,b\"");
    EXPECT_EQ(csv(), "\"line\"\n\"'=1+1\"\n\"' @x\"\n\"say \"\"a,b\"\"\"\n");

    make(make_text, "reading", {.field = "wave"});
    feed<Reading>(7, {{1, 2.5, {-3, 4}, {1, 2, 3, 4, 5, 0.1F}}});
    EXPECT_THAT(csv(), testing::EndsWith("\"wave[5]\"\n7,1,2,3,4,5,0.1\n"));

    make(make_image, "i16", {.width = 2, .height = 2});
    feed<std::int16_t>(0, {1, -2, 3, 4});
    EXPECT_EQ(csv(), "1,-2\n3,4\n");

    make(make_histogram, "i32");
    feed<std::int32_t>(0, {5, 6, 6});
    EXPECT_EQ(csv(), "\"from\",\"count\"\n5,1\n6,2\n");
}

} // namespace
} // namespace danbi::studio
