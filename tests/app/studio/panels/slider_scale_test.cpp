// The numbers that sliders stand for, and how the controls spell them.
#include "app/studio/panels/controls/slider_scale.h"
#include "app/studio/panels/inspector/field_text.h"
#include "app/studio/panels/inspector/typed_numbers.h"

#include <gtest/gtest.h>

#include <cfloat>
#include <cmath>

namespace danbi::studio {
namespace {

TEST(SliderScale, ReachesBothBoundsInOrderAndFindsEachValueAgain)
{
    for (const SliderRange range : std::vector<SliderRange>{{0, 1},
                                                            {-1.2e6, 1.2e6},
                                                            {87.55e6, 108e6},
                                                            {20, 20e3},
                                                            {1e-9, 3.3e-3},
                                                            {0.1, 0.3},
                                                            {-3, 4, true},
                                                            {1, 65536, true},
                                                            {5, 5},
                                                            range_around(0, -DBL_MAX, INFINITY, false),
                                                            range_around(DBL_MAX, {}, {}, false)}) {
        const SliderScale scale(range);
        ASSERT_LE(scale.last_position(), 502);
        EXPECT_EQ(scale.value_at(0), range.low);
        EXPECT_EQ(scale.value_at(scale.last_position()), range.high);
        for (int position = 1; position <= scale.last_position(); ++position) {
            const double value = scale.value_at(position);
            EXPECT_GE(value, scale.value_at(position - 1));
            EXPECT_EQ(scale.value_at(scale.position_of(value)), value);
            EXPECT_TRUE(!range.is_whole || value == std::round(value));
        }
    }
}

TEST(SliderScale, StepsAreRoundAndWideRangesLogarithmic)
{
    const SliderScale band({87.5e6, 108e6}), sound({20, 20e3}), gain({0, 2});
    EXPECT_EQ(band.value_at(band.position_of(100.3e6) + 1), 100.4e6);
    EXPECT_EQ(gain.value_at(gain.position_of(0.29) + 1), 0.3);
    EXPECT_EQ(sound.value_at(sound.last_position() / 3 + 1), 202);
    EXPECT_EQ(SliderScale({-3, 4, true}).last_position(), 7);
}

TEST(SliderScale, AMissingBoundLiesWellBeyondTheValue)
{
    EXPECT_EQ(range_around(440, {}, {}, false), (SliderRange{0, 1000}));
    EXPECT_EQ(range_around(1, 0, {}, false), (SliderRange{0, 2}));
    EXPECT_EQ(range_around(-20, {}, 0, false), (SliderRange{-50, 0}));
    EXPECT_EQ(range_around(0, {}, {}, true), (SliderRange{-10, 10, true}));
}

TEST(MetricPrefixes, AreShownWithEveryDigitAndReadBack)
{
    for (const auto &[number, text] : std::vector<std::pair<double, QString>>{{100.3e6, "100.3 M"},
                                                                              {-250e3, "-250 k"},
                                                                              {1500, "1500"},
                                                                              {0.25, "0.25"},
                                                                              {75e-6, "75 µ"},
                                                                              {1234567.891, "1.234567891 M"},
                                                                              {1e30, "1e+30"},
                                                                              {0, "0"}}) {
        EXPECT_EQ(with_metric_prefix(number).toStdString(), text.toStdString());
        EXPECT_EQ(parse_field(text, Expect::real), graphs::Value(number)) << number;
    }
}

TEST(Choices, OfStringsNeedQuotesOnlyAroundCommas)
{
    for (const char *text : {"am, narrow fm, 8", R"("a, b", "c")"}) {
        const graphs::Value choices = parse_field(text, Expect::words);
        EXPECT_TRUE(choices.items().back().is_string());
        EXPECT_EQ(field_text(choices, Expect::words).toStdString(), text);
    }
}

} // namespace
} // namespace danbi::studio
