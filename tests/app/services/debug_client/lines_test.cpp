// What stepping through lines needs beside gdb itself: its records, and following lines through edits.
#include "app/services/debug_client/lines/line_map.h"
#include "app/services/debug_client/lines/mi.h"

#include <gmock/gmock.h>

namespace danbi::debug_client {
namespace {

using ::testing::ElementsAre;

TEST(MachineInterface, ReadsTuplesListsAndEscapes)
{
    const MiRecord record =
        parse_mi(
            R"(12^done,stack=[frame={level="0",file="/a \"b\"/\303\251\\.c"},frame={level="1"}],none=[],)"
            R"(groups=["i1","x=y"],text="a\tb")"
            "\r")
            .value();
    EXPECT_EQ(record.token, 12U);
    EXPECT_EQ(record.value.name, "done");
    EXPECT_EQ(record.value["stack"]["frame"]["file"].text, "/a \"b\"/é\\.c");
    EXPECT_EQ(record.value["stack"].items.at(1)["level"].number(), 1);
    EXPECT_EQ(record.value["groups"].items.at(1).text, "x=y");
    EXPECT_EQ(record.value["text"].text, "a\tb");
    EXPECT_EQ(record.value["absent"]["too"].text, "");

    const std::string awkward = "a \"b\\\n7é";
    EXPECT_EQ(parse_mi("=x,y=" + mi_string(awkward)).value().value["y"].text, awkward);
    for (const std::string &line : {std::string(), std::string("(gdb) "), std::string("~\"text\""),
                                    std::string("7"), std::string("^done,a={b=\"1\""),
                                    std::string("^done,a=\"\\"), "^done,a=" + std::string(100'000, '[')})
        EXPECT_FALSE(parse_mi(line)) << line.substr(0, 30);
}

TEST(MachineInterface, RepliesFindTheirCommandsHoweverTheBytesAreCut)
{
    std::string written;
    std::vector<std::string> heard;
    const auto hear = [&](const MiValue &value) { heard.push_back(value.name + value["x"].text); };
    MiClient client([&](std::string_view bytes) { written += bytes; }, hear);
    client.send("-one");
    client.send("-two", hear);
    EXPECT_EQ(written, "1-one\n2-two\n");
    for (const char byte : std::string("1^done\n(gdb) \n*stopped,x=\"1\"\n2^error,x=\"2\"\n2^done\n"))
        client.feed({&byte, 1});
    EXPECT_THAT(heard, ElementsAre("stopped1", "error2"));
}

std::vector<int> followed(std::string_view before, std::string_view after)
{
    const LineMap map(before, after);
    std::vector<int> lines;
    for (int line = 1; line <= std::ranges::count(before, '\n') + 1; ++line)
        lines.push_back(map.follow(line));
    return lines;
}

TEST(LineMaps, ALineStaysWithItsCode)
{
    EXPECT_THAT(followed("a\nb\nc", "a\nb\nc"), ElementsAre(1, 2, 3));
    EXPECT_THAT(followed("a\nb\nc", "a\n\nb\nc"), ElementsAre(1, 3, 4));
    EXPECT_THAT(followed("a\nb\nc", "a\nbee\nc"), ElementsAre(1, 2, 3));
    EXPECT_THAT(followed("a\nb x\nc", "a\nb\nx\nc"), ElementsAre(1, 2, 4));
    EXPECT_THAT(followed("a\nb\nc", "a\nc"), ElementsAre(1, 2, 2));
    EXPECT_THAT(followed("a\nb\nc", "a"), ElementsAre(1, 1, 1));
    EXPECT_THAT(followed("a\nb\nc", ""), ElementsAre(1, 1, 1));
    EXPECT_THAT(followed("a\nb\nc\nd", "x\r\na\r\n{\r\n  b\r\n}\r\nd\r\ny"), ElementsAre(2, 4, 5, 6));
}

} // namespace
} // namespace danbi::debug_client
