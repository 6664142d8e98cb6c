// From users' words to offsets and commands, from bytes to text, and from a peer's names to files.
#include "app/services/debug_client/breakpoint.h"
#include "app/services/debug_client/parsing.h"
#include "app/services/debug_client/pause_text.h"
#include "app/services/debug_client/received_graph.h"
#include "graphs/analysis/check.h"
#include "graphs/file/reader.h"
#include "graphs/model/item_layout.h"
#include "tests/support/danbi_test.h"

#include <cstddef>

namespace danbi::debug_client {
namespace {

using test::HasSubstr;
using ::testing::ThrowsMessage;

// The compiler says where these fields lie.
struct Point {
    std::int8_t tag;
    float z[2]; // a cf32
};
struct Track {
    std::uint8_t id;
    Point at[2];
    std::int16_t taps[3];
    double weight;
    std::uint64_t total;
};

graphs::Plan plan_of(std::string_view text, const std::filesystem::path &file = "graph.danbi")
{
    graphs::CheckContext context(file, test::source_folder() / "plugins");
    return graphs::check(graphs::read_graph(text).graph.value(), context).plan.value();
}

graphs::Plan plan_carrying(const std::string &type)
{
    return plan_of(
        test::GraphText()
            .table("type",
                   "name = 'point'\nfields = [{ name = 'tag', type = 'i8' }, { name = 'z', type = 'cf32' }]")
            .table("type",
                   "name = 'track'\nfields = [{ name = 'id', type = 'u8' }, "
                   "{ name = 'at', type = 'point', count = 2 }, { name = 'taps', type = 'i16', count = 3 }, "
                   "{ name = 'weight', type = 'f64' }, { name = 'total', type = 'u64' }]")
            .io("read", "-", type)
            .io("write", "-", type)
            .queues("read > write"));
}

std::string command(const std::string &type, const std::string &text)
{
    return parse_breakpoint(plan_carrying(type), text).command(7);
}

TEST(Breakpoints, EachKindBecomesItsCommand)
{
    EXPECT_EQ(command("u8", " write  firing 12 "), "break 7 firing write 12");
    EXPECT_EQ(command("u8", "write.in full"), "break 7 full write.in");
    EXPECT_EQ(command("u8", "read.out empty"), "break 7 empty write.in");
    EXPECT_EQ(command("i32", "write if value > 3"), "break 7 item write.in 0 i32 > 3");
    EXPECT_EQ(command("i8", "write value<=-128"), "break 7 item write.in 0 i8 <= -128");
    EXPECT_EQ(command("u8", "write if value == '<'"), "break 7 item write.in 0 u8 == 60");
    EXPECT_EQ(command("u64", "write if value != 0xffffffffffffffff"),
              "break 7 item write.in 0 u64 != 18446744073709551615");
    EXPECT_EQ(command("f32", "write if value == 0.1"), "break 7 item write.in 0 f32 == 0.10000000149011612");
    EXPECT_EQ(command("cf64", "write if value.im >= +1e3"), "break 7 item write.in 8 f64 >= 1000");
}

TEST(Breakpoints, ConditionsAreJoinedAndGroupedAsInC)
{
    const std::string start = "break 7 item write.in 0 u8 == 1 0 u8 > 2 ";
    EXPECT_EQ(command("u8", "write if value==1||value>2&&value<9"), start + "0 u8 < 9 && ||");
    EXPECT_EQ(command("u8", "write if(value==1||value>2)&&((value<9))"), start + "|| 0 u8 < 9 &&");
    EXPECT_EQ(command("u8", "write value == 1 && value > 2 && value != ')' || value == '&'"),
              start + "&& 0 u8 != 41 && 0 u8 == 38 ||");
    EXPECT_EQ(parse_breakpoint(plan_carrying("cf32"), "write if(re>0||value.im<1)&&im!=2").trigger,
              "if (re > 0 || im < 1) && im != 2");

    const std::pair<std::string, std::string> mistakes[]{{"value > 1 & value < 3", "expected && or ||"},
                                                         {"value > 1 and value < 3", "with && or ||"},
                                                         {"value > 1 &&", "expected a condition"},
                                                         {"|| value > 1", "expected a condition"},
                                                         {"()", "expected a condition"},
                                                         {"(value > 1", "has no )"},
                                                         {"value > 1)", "has no ("},
                                                         {"value > 1 || bits < 2", "has no 'bits'"},
                                                         {std::string(50'000, '('), "at most 48"}};
    const graphs::Plan plan = plan_carrying("u8");
    for (const auto &mistake : mistakes)
        EXPECT_THAT([&] { parse_breakpoint(plan, "write if " + mistake.first); },
                    ThrowsMessage<CommandError>(HasSubstr(mistake.second)));
}

TEST(Breakpoints, FieldsLieWhereTheCompilerPutsThem)
{
    const auto at = [](std::size_t offset, const std::string &type) {
        return "break 7 item write.in " + std::to_string(offset) + ' ' + type + " < 1";
    };
    EXPECT_EQ(command("track", "write if weight < 1"), at(offsetof(Track, weight), "f64"));
    EXPECT_EQ(command("track", "write if taps[2] < 1"), at(offsetof(Track, taps[2]), "i16"));
    EXPECT_EQ(command("track", "write if value.at[1].z.im < 1"), at(offsetof(Track, at[1].z[1]), "f32"));
}

TEST(Breakpoints, AMistakeSaysWhatWouldDo)
{
    const std::vector<std::array<std::string, 3>> cases{
        {"u8", "wirte firing 1", "did you mean 'write'"},
        {"u8", "write firing -1", "not '-1'"},
        {"u8", "write", "KERNEL firing N"},
        {"u8", "read full", "the graph has write.in"},
        {"u8", "write if", "such as value > 3"},
        {"u8", "write if value = 3", "not '='"},
        {"u8", "write if value > 256", "from 0 to 255"},
        {"u8", "write if value > -1", "from 0 to 255"},
        {"i16", "write if value > 2.5", "from -32768 to 32767"},
        {"f32", "write if value > 1,5", "not '1,5'"},
        {"f32", "write if value > 1e39", "fits in f32"},
        {"f32", "write if value == nan", "nan"},
        {"f32", "write if re > 1", "plain f32"},
        {"cf32", "write if value > 1", "such as re"},
        {"track", "write if wieght > 1", "it has id, at, taps"},
        {"track", "write if taps > 1", "such as taps[0]"},
        {"track", "write if taps[3] > 1", "0 to 2"},
        {"track", "write if id[0] > 1", "not an array"},
        {"track", "write if at[0] > 1", "such as at[0].tag"},
    };
    for (const auto &each : cases)
        EXPECT_THAT([&] { command(each[0], each[1]); }, ThrowsMessage<CommandError>(HasSubstr(each[2])))
            << each[1];
}

TEST(Items, ReadAsTheirTypeSays)
{
    const Track track{200, {{-1, {0.1F, -2}}, {2, {3, 4}}}, {-300, 0, 5}, 1e-300, UINT64_MAX};
    EXPECT_EQ(graphs::item_text("track", plan_carrying("track").records,
                                {reinterpret_cast<const char *>(&track), sizeof track}),
              "{id = 200, at[0].tag = -1, at[0].z.re = 0.1, at[0].z.im = -2, at[1].tag = 2, at[1].z.re = 3, "
              "at[1].z.im = 4, taps[0] = -300, taps[1] = 0, taps[2] = 5, weight = 1e-300, "
              "total = 18446744073709551615}");
    EXPECT_EQ(graphs::item_text("i16", {}, "\xfe\xff"), "-2");
}

TEST(Items, OverlappingWindowsAreAllNamed)
{
    using enum launch::Window::Side;
    const launch::Paused pause{
        .firings = {{.kernel = "b", .number = 0, .windows = {{"b.in", pop, 4, 1, 3}}},
                    {.kernel = "b", .number = 1, .windows = {{"b.in", pop, 5, 1, 3}}},
                    {.kernel = "a", .windows = {{"b.in", push, 9, 2, 2}, {"c.in", push, 4, 9, 9}}}}};
    const std::vector<Claim> claims = claims_on(pause, "b.in");
    EXPECT_EQ(claims_text(claims, 5), "reserved by b #1, peeked by b #0");
    EXPECT_EQ(claims_text(claims, 8), "");
    EXPECT_EQ(claims_text(claims, 10), "being written by a hook");
}

TEST(Firings, ThoseThatWaitAlikeAndInARowAreToldAsOne)
{
    launch::Paused pause;
    for (const std::uint64_t number : {3, 4, 5, 6, 8})
        pause.firings.push_back(
            {"b", number, number + 10, number == 3 ? launch::Wants::room : launch::Wants::ticket});
    std::vector<std::string> told;
    for (const FiringGroup &group : group_firings(pause))
        told.push_back(group.numbers() + ", " + group.tickets());
    EXPECT_THAT(told, ::testing::ElementsAre("#3, ticket 13", "#4 to #6, tickets 14 to 16", "#8, ticket 18"));
}

TEST(ReceivedGraphs, NothingIsWrittenOutsideTheFolderAndNothingIsLeft)
{
    const test::TempFolder outside;
    const std::string graph(
        test::GraphText()
            .table("buffer", "name = 'near'\ntype = 'f32'\nfile = 'data/taps.f32'")
            .table("buffer", "name = 'far'\ntype = 'f32'\nfile = '" + (outside / "b").string() + "'")
            .io("read", "-")
            .io("write", "-")
            .queues("read > write"));
    std::filesystem::path folder;
    {
        const ReceivedGraph received({{{"../up.danbi", graph},
                                       {outside / "absolute", "x"},
                                       {"sub/../../.." + (outside / "climbed").string(), "x"},
                                       {"up.danbi", "replaced"},
                                       {"up.danbi/inside", "x"},
                                       {"", "x"},
                                       {"sub/part.danbi", "kept"}}});
        folder = received.file().parent_path();
        EXPECT_EQ(std::filesystem::status(folder).permissions(), std::filesystem::perms::owner_all);
        EXPECT_EQ(plan_of(test::read_file(folder / "up.danbi"), received.file()).kernels.size(), 2U);
        EXPECT_EQ(test::read_file(folder / "sub/part.danbi"), "kept");
        EXPECT_TRUE(is_received(folder / "sub/part.danbi"));
    }
    EXPECT_FALSE(is_received(outside / "graph.danbi"));
    EXPECT_TRUE(std::filesystem::is_empty(outside.path()));
    EXPECT_FALSE(std::filesystem::exists(folder));
    EXPECT_THROW(ReceivedGraph(launch::GraphFiles{}), CommandError);
}

} // namespace
} // namespace danbi::debug_client
