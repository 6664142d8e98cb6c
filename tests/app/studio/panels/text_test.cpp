// Text in and out: files' encodings, the inspector's fields, and completion.
#include "app/studio/document/note_text.h"
#include "app/studio/panels/code/completion.h"
#include "app/studio/panels/inspector/field_text.h"
#include "graphs/file/reader.h"

#include <QLocale>
#include <gtest/gtest.h>

namespace danbi::studio {
namespace {

using graphs::Value;

TEST(FieldText, ReadsWhatPeopleType)
{
    EXPECT_EQ(parse_field(" 8 ", Expect::anything), Value(8));
    EXPECT_EQ(parse_field("8", Expect::text), Value("8"));
    EXPECT_EQ(parse_field("in.f32", Expect::anything), Value("in.f32"));
    EXPECT_EQ(parse_field("$(n + 1)", Expect::list), Value("$(n + 1)"));
    EXPECT_EQ(parse_field("1, 2", Expect::list), Value::array({1, 2}));
    EXPECT_EQ(parse_field("1", Expect::list), Value::array({1}));
    EXPECT_TRUE(parse_field("", Expect::text).is_none());
}

TEST(FieldText, ShowsEveryValueSoThatItReadsBack)
{
    for (const char *text : {"8", "1.0", "true", "'8'", "''", "'a b'", "\"a\\nb\"", "'\"q\"'", "[]", "[1]",
                             "[[1, 2]]", "[{ x = 1 }]", "'1, 2'"})
        for (const Expect expect : {Expect::anything, Expect::text, Expect::list}) {
            const Value value = graphs::read_value(text).value();
            const bool suits = value.is_string() || expect == Expect::anything ||
                               (expect == Expect::list && value.is_array());
            EXPECT_TRUE(!suits || parse_field(field_text(value, expect), expect) == value) << text;
        }
}

class GermanDesktop : public testing::Test {
protected:
    void SetUp() override { QLocale::setDefault(QLocale(QLocale::German)); }
    void TearDown() override { QLocale::setDefault(QLocale::c()); }
};

TEST_F(GermanDesktop, ACommaIsADecimalPoint)
{
    for (const char *half : {"0,5", "0.5", ",5", " +0,5 ", "5,0e-1"})
        EXPECT_EQ(parse_field(half, Expect::anything), Value(0.5)) << half;
    EXPECT_EQ(parse_field("-1.234,5", Expect::anything), Value(-1234.5));
    EXPECT_EQ(parse_field("$(0,5 * gain2)", Expect::anything), Value("$(0.5 * gain2)"));
}

TEST_F(GermanDesktop, AListTakesDecimalCommasUnlessCommasPartItsItems)
{
    const std::vector<std::pair<QString, std::string>> meanings{
        {"0,5", "[0.5]"},
        {"0, 5", "[0, 5]"},
        {"0,5; 1,5;-2", "[0.5, 1.5, -2]"},
        {"0,5 -1,5", "[0.5, -1.5]"},
        {"0,5, 1.5,", "[0.5, 1.5]"},
        {"[[0,5; 1]; [2; 3]]", "[[0.5, 1], [2, 3]]"},
        {"{ x = 0,5, y = 1 }", "[{ x = 0.5, y = 1 }]"},
        {"1,2,3, 4,5", "[1, 2, 3, 4, 5]"},
        {"1,2.5", "[1, 2.5]"},
        {"0.5,1", "[0.5, 1]"},
        {"1 ,2", "[1, 2]"},
        {"[[1,2],[3,4]]", "[[1, 2], [3, 4]]"},
    };
    for (const auto &[typed, meant] : meanings) {
        const Value list = graphs::read_value(meant).value();
        EXPECT_EQ(parse_field(typed, Expect::list), list) << typed.toStdString();
        EXPECT_EQ(parse_field(field_text(list, Expect::list), Expect::list), list) << meant;
    }
    EXPECT_EQ(parse_field("[0,5; 2,5]", Expect::anything), Value::array({0.5, 2.5}));
}

TEST_F(GermanDesktop, TextKeepsItsCommas)
{
    EXPECT_EQ(parse_field("1,2", Expect::text), Value("1,2"));
    EXPECT_EQ(parse_field("\"1,2\"", Expect::anything), Value("1,2"));
    EXPECT_EQ(parse_field("take 1,2.wav", Expect::anything), Value("take 1,2.wav"));
    graphs::Param parameter;
    const auto overridden = [&](Value value, const char *typed) {
        parameter.value = std::move(value);
        return override_text(typed, parameter).toStdString();
    };
    EXPECT_EQ(overridden("", "1,2"), "1,2");
    EXPECT_EQ(overridden(0.5, "1,2"), "1.2");
    EXPECT_EQ(overridden(Value::array({0.5}), "1,2; 3"), "1.2; 3");
}

TEST(FieldText, ElsewhereACommaAlwaysPartsItems)
{
    QLocale::setDefault(QLocale::c());
    EXPECT_EQ(parse_field("0,5", Expect::list), Value::array({0, 5}));
    EXPECT_EQ(parse_field("0,5", Expect::anything), Value("0,5"));
    EXPECT_EQ(parse_field("1; 2 3", Expect::list), Value::array({1, 2, 3}));
}

TEST(FieldText, TakesAnArrayAsItIsPasted)
{
    QLocale::setDefault(QLocale::c());
    EXPECT_EQ(parse_field("[0.25 0.5  0.25]", Expect::anything), Value::array({0.25, 0.5, 0.25}));
    EXPECT_EQ(parse_field("array([1., 2.], dtype=float32)", Expect::list), Value::array({1.0, 2.0}));
    EXPECT_EQ(parse_field("(1, 2)", Expect::list), Value::array({1, 2}));
    EXPECT_EQ(parse_field("[1. +2.j]", Expect::list), graphs::read_value("[[1.0, 2.0]]"));
    for (const char *unclear : {"0,5; 0,25", "[1 2 ... 9]"}) {
        EXPECT_EQ(parse_field(unclear, Expect::list), Value(unclear));
        EXPECT_EQ(override_text(unclear, {.type = "f32[]"}).toStdString(), unclear);
    }
}

TEST(NoteText, IsUnwrappedAndLosesOnlyBackticksThatPair)
{
    EXPECT_EQ(plain_note("Sums.\nSee `a`\nand b.\n\nOne ` more.\n").toStdString(),
              "Sums.\nSee a and b.\nOne ` more.");
}

TEST(Completion, OffersOneLevelOfFieldsAtATime)
{
    const QStringList fields{"in", "params.window", "params.gain", "rates.in.pop"};
    EXPECT_EQ(complete("x = k->", fields).words, (QStringList{"in", "params", "rates"}));
    EXPECT_EQ(complete("k->params.w", fields).words, QStringList{"window"});
    EXPECT_TRUE(complete("k->in", fields).words.isEmpty());
    EXPECT_TRUE(complete("link->", fields).words.isEmpty());
}

TEST(Completion, KnowsThePublicCallsAndNotTheirInsides)
{
    EXPECT_TRUE(api_words().contains("danbi_reserve_peek_pop") && api_words().contains("DANBI_DONE"));
    EXPECT_FALSE(api_words().contains("danbi_firing_fail"));
    EXPECT_TRUE(call_tip("danbi_reserve_pop").startsWith("danbi_reserve_pop(in, n)\nWaits"));
}

} // namespace
} // namespace danbi::studio
