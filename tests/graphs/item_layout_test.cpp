// Holds the layout of records to that of the compiler.
#include "graphs/model/item_layout.h"

#include <gmock/gmock.h>

#include <complex>

namespace danbi::graphs {
namespace {

struct Inner {
    std::int16_t id;
    std::complex<float> z;
    std::int8_t tail;
};

struct Outer {
    std::uint8_t flag;
    Inner inner[2];
    std::uint64_t wide[3];
    std::uint8_t last;
};

std::vector<Record> nested_records()
{
    return {{.name = "inner",
             .fields = {{.name = "id", .type = "i16"},
                        {.name = "z", .type = "cf32"},
                        {.name = "tail", .type = "i8"}}},
            {.name = "outer",
             .fields = {{.name = "flag", .type = "u8"},
                        {.name = "inner", .type = "inner", .count = 2},
                        {.name = "wide", .type = "u64", .count = 3},
                        {.name = "last", .type = "u8"}}}};
}

TEST(ItemLayout, EveryNumberIsWhereTheCompilerPutsIt)
{
    const Outer item{200, {{-1, {2, 3}, -4}, {5, {6.5, 7}, 8}}, {9, 10, UINT64_MAX}, 12};
    EXPECT_EQ(item_size("outer", nested_records()), sizeof item);
    EXPECT_EQ(item_text("outer", nested_records(), {reinterpret_cast<const char *>(&item), sizeof item}),
              "{flag = 200, inner[0].id = -1, inner[0].z.re = 2, inner[0].z.im = 3, inner[0].tail = -4, "
              "inner[1].id = 5, inner[1].z.re = 6.5, inner[1].z.im = 7, inner[1].tail = 8, "
              "wide[0] = 9, wide[1] = 10, wide[2] = 18446744073709551615, last = 12}");
}

TEST(ItemLayout, ACoarseGrainLeavesComplexNumbersAndLongArraysWhole)
{
    const std::vector<Column> columns = columns_of("outer", nested_records(), 256, {false, 2});
    ASSERT_EQ(columns.size(), 9U);
    EXPECT_EQ(columns[5].name, "inner[1].z");
    EXPECT_EQ(columns[5].type->name, "cf32");
    EXPECT_EQ(std::tuple(columns[7].name, columns[7].offset, columns[7].count),
              std::tuple("wide", offsetof(Outer, wide), 3U));
}

TEST(ItemLayout, TextsAndTimesAreShownAsSuch)
{
    struct Visit {
        char page[5];
        std::int64_t times[2];
        char full[2];
    } item{"a\"\n\xff", {1714566605250000000, INT64_MIN}, {'o', 'k'}};
    const std::vector<Record> records{{.name = "visit",
                                       .fields = {{.name = "page", .type = "text", .count = 5},
                                                  {.name = "times", .type = "time", .count = 2},
                                                  {.name = "full", .type = "text", .count = 2}}}};
    EXPECT_EQ(item_size("visit", records), sizeof item);
    EXPECT_EQ(
        item_text("visit", records, {reinterpret_cast<const char *>(&item), sizeof item}),
        R"({page = "a\"\n\xff", times[0] = 2024-05-01T12:30:05.250Z, times[1] = no time, full = "ok"})");
    EXPECT_EQ(item_size("time", records), std::nullopt);
}

TEST(ItemLayout, ARecordMayBeNamedTime)
{
    const std::vector<Record> records{{.name = "time", .fields = {{.name = "hour", .type = "u8"}}},
                                      {.name = "alarm", .fields = {{.name = "at", .type = "time"}}}};
    EXPECT_EQ(item_text("alarm", records, "\7"), "{at.hour = 7}");
}

TEST(ItemLayout, ARecordThatContainsItselfHasNoColumns)
{
    const std::vector<Record> records{{.name = "loop", .fields = {{.name = "next", .type = "loop"}}}};
    EXPECT_THAT(columns_of("loop", records), testing::IsEmpty());
}

} // namespace
} // namespace danbi::graphs
