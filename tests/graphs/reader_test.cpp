// Reading: files as people save them, and clear refusals of the rest.
#include "graphs/file/encoding.h"
#include "graphs/model/item_layout.h"
#include "graphs/model/limits.h"
#include "tests/graphs/fixture.h"

namespace danbi::graphs {
namespace {

std::string refusal_of(const std::string &text)
{
    const ReadResult read = read_graph(text, "g.danbi");
    return read.graph ? "it was read" : to_string(read.problem);
}

std::string utf16(std::u16string_view text, bool is_big_endian)
{
    std::string bytes;
    for (const char16_t unit : text)
        bytes += {static_cast<char>(is_big_endian ? unit >> 8 : unit),
                  static_cast<char>(is_big_endian ? unit : unit >> 8)};
    return bytes;
}

TEST(Reader, FillsEveryField)
{
    const Graph graph = parsed(everything);
    EXPECT_EQ(graph.note, "Two \"lines\"\nof text");
    EXPECT_EQ(graph.params[1], (Param{.name = "window", .value = 16, .type = "i64", .note = "in items"}));
    EXPECT_EQ(item_size("point", graph.records), 12U);
    const Kernel &mix = graph.kernels[0];
    EXPECT_EQ(mix.inputs[1], (Port{.name = "back", .type = "point", .pop = 1}));
    EXPECT_EQ(mix.buffers[0], (BufferUse{.field = "table", .buffer = "corners"}));
    EXPECT_EQ(mix.position, (Point{0, -10.5}));
    EXPECT_EQ(graph.queues[0].to, (PortRef{"mix", "back"}));
    EXPECT_EQ(graph.stickies[0].position, (Point{0, -200}));
    EXPECT_EQ(mix.where("parallel"), (Position{38, 1}));
    EXPECT_EQ(mix.inputs[1].where("pop"), (Position{43, 38}));
}

TEST(Reader, TakesAnyEncodingAndLineEnd)
{
    const std::string clean = "format = 1\nnote = \"\"\"\n단비\n\U0001F600\"\"\" # é\n";
    const std::u16string wide = u"format = 1\r\nnote = \"\"\"\r\n단비\r\n\U0001F600\"\"\" # é";
    for (const std::string &bytes : {"\xef\xbb\xbf" + clean, utf16(u"\ufeff" + wide, false),
                                     utf16(u"\ufeff" + wide, true), replaced(clean, "\n", "\r")})
        EXPECT_EQ(formatted(bytes), clean);
}

TEST(Reader, GuessesNoEncoding)
{
    const std::string message = std::string(": error: ") + not_text;
    EXPECT_EQ(refusal_of(utf16(u"format = 1", false)), "g.danbi:1:2" + message);
    EXPECT_EQ(refusal_of(utf16(u"format = 1", true)), "g.danbi:1:1" + message);
    EXPECT_EQ(refusal_of("format = 1\r\n# caf\xe9"), "g.danbi:2:6" + message);
}

TEST(TextDecoder, GivesTheSameTextHoweverTheBytesAreCut)
{
    const std::string text = "\ufeff\U0001F600\r\né";
    for (const char *encoding : {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE"}) {
        TextDecoder decoder;
        std::string decoded;
        for (const char &byte : with_mark(text.substr(byte_order_mark.size()), encoding))
            decoded += decoder.decode({&byte, 1}, false);
        EXPECT_EQ(decoded + decoder.decode({}, true), text) << encoding;
    }
}

TEST(Reader, TakesEitherSpellingOfATable)
{
    EXPECT_EQ(
        formatted("format = 1\nparams = { n = 1 }\n"
                  "kernel = [{ name = 'a', inputs = [{ name = 'in', type = 'u8' }], params = { x = 1 } }]"),
        formatted("format = 1\n[params]\nn = 1\n[[kernel]]\nname = 'a'\n"
                  "[[kernel.inputs]]\nname = 'in'\ntype = 'u8'\n[kernel.params]\nx = 1"));
}

TEST(Reader, TakesOtherSpellingsOfTypes)
{
    for (const auto &[spelled, type] : {std::pair{"F32", "f32"},
                                        {"float", "f32"},
                                        {"int32_t", "i32"},
                                        {"UINT8", "u8"},
                                        {"double _Complex", "cf64"},
                                        {"unsigned char", "u8"},
                                        {"char", "char"}})
        EXPECT_EQ(parsed(replaced(pipeline, "i64", spelled)).kernels[0].outputs[0].type, type);
    EXPECT_EQ(parsed("[params]\nh = { type = 'Double[]', value = [] }").params[0].type, "f64[]");
    EXPECT_EQ(parsed("[[type]]\nname = 'Float'\n[[buffer]]\ntype = 'Float'").buffers[0].type, "Float");
}

TEST(Reader, KeepsALetterOfAnyScriptAfterAJoinedLine)
{
    for (const std::string letter : {"é", "я", "ω", "ﻻ", "비"})
        EXPECT_EQ(parsed("note = \"\"\"a\\\n  " + letter + "\"\"\"").note, 'a' + letter);
}

TEST(Reader, ANodesOwnLineInTheLayoutWinsOverItsBareName)
{
    const Graph graph = parsed("sticky = [{ name = 'a' }]\nlayout = { a = [1, 2], 'sticky.a' = [3, 4] }");
    EXPECT_EQ(graph.stickies[0].position, (Point{3, 4}));
    EXPECT_EQ(parsed(write_graph(graph)), graph);
}

TEST(Reader, RefusesWithThePlaceAndTheCause)
{
    for (const auto &[text, place, cause] : std::vector<std::array<std::string, 3>>{
             {"format = 1\nname = \"a\n", "2:", "not valid TOML"},
             {"\nformat = 99\nfuture = 1", "2:1:", "format 99 is newer"},
             {"format = '1'", "1:1:", "must be an integer from 1 to 2"},
             {"# nothing\n", "1:1:", "empty"},
             {"format = 1\n# caf\xe9\n", "2:6:", "UTF-8"},
             {"format = 1\n<<<<<<< HEAD\n", "2:1:", "merge conflict"},
             {"note = \"C:\\data\"", "1:", "backslash"},
             {"note = \u201chello\u201d", "1:8:", "straight quotes"},
             {"[params]\ngain = 0,5", "2:9:", "decimal point"},
             {"[params]\nширина = 1", "2:1:", "not valid TOML"},
             {"a = [}", "1:6:", "not valid TOML"},
             {"a = 1\na = 2", "2:", "redefine"},
             {"a = " + std::string(100'000, '['), "1:", "nested deeper"},
         }) {
        EXPECT_TRUE(contains(refusal_of(text), "g.danbi:" + place));
        EXPECT_TRUE(contains(refusal_of(text), cause));
    }
}

TEST(Reader, RefusesWhatWouldExhaustMemoryOrTheStack)
{
    std::string dotted, values = "a = [";
    for (int i = 0; i < 100'000; ++i)
        dotted += "a.";
    EXPECT_TRUE(contains(refusal_of(dotted + "a = 1"), "nested deeper"));
    EXPECT_TRUE(contains(refusal_of('[' + dotted + "a]"), "nested deeper"));
    for (std::size_t i = 0; i < limits::file_values; ++i)
        values += "1,";
    EXPECT_TRUE(contains(refusal_of(values + ']'), "limit"));
    EXPECT_TRUE(contains(load_graph("/dev/zero").problem.message, "larger than the limit"));
}

TEST(Reader, NamesAFileThatItCannotRead)
{
    const test::TempFolder folder;
    EXPECT_TRUE(
        contains(to_string(load_graph(folder / "none.danbi").problem), "none.danbi: error: cannot read"));
    EXPECT_TRUE(contains(load_graph(folder.path()).problem.message, "directory"));
}

TEST(Reader, ReadsSingleValues)
{
    EXPECT_EQ(read_value("-9223372036854775808"), Value(INT64_MIN));
    EXPECT_EQ(read_value(" [1, 2.0] "), Value::array({1, 2.0}));
    EXPECT_EQ(write_value(*read_value("1e3 # kilo")), "1e3");
    for (const char *text : {"", "word", "1\nother = 2", "0,5"})
        EXPECT_FALSE(read_value(text)) << text;
}

TEST(Reader, CopiesShareArraysAndKeepIds)
{
    const Graph graph = parsed(everything);
    Graph copy = graph;
    EXPECT_EQ(copy.buffers[0].values.items().data(), graph.buffers[0].values.items().data());
    EXPECT_EQ(copy.queues[1].id, graph.queues[1].id);
    EXPECT_NE(copy.queues[0].id, copy.queues[1].id);
    EXPECT_EQ(copy, parsed("\n\n" + everything));
    copy.kernels[0].position->x += 1;
    EXPECT_NE(copy, graph);
}

} // namespace
} // namespace danbi::graphs
