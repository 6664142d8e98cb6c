// The generator's small parts: literals, free names, and the search for included files.
#include "codegen/c_text.h"
#include "codegen/includes.h"
#include "codegen/symbols.h"
#include "tests/support/temp_folder.h"

#include <gmock/gmock.h>

namespace danbi::codegen {
namespace {

TEST(Literals, TextIsEscapedOnlyWhereCNeedsIt)
{
    EXPECT_EQ(c_string("비 \"a\"\\\n"), R"("비 \"a\"\\\n")");
    EXPECT_EQ(c_string("?\?/"), R"("?\?/")");
    EXPECT_EQ(c_string("\t7\xff\xeb\xb9"), R"("\0117\377\353\271")");
    // A surrogate, an overlong slash, a code past the last, and a mark that turns text around.
    EXPECT_EQ(c_string("\xed\xa0\x80\xe0\x80\xaf\xf4\x90\x80\x80\xd8\x9c"),
              R"("\355\240\200\340\200\257\364\220\200\200\330\234")");
}

TEST(Literals, NumbersKeepTheirTypeAndEveryBit)
{
    EXPECT_EQ(c_double(2), "2.0");
    EXPECT_EQ(c_double(-0.0), "-0.0");
    EXPECT_EQ(c_double(0.1 + 0.2), "0.30000000000000004");
    EXPECT_EQ(c_float(1e30F), "1e+30f");
    EXPECT_EQ(c_integer(INT64_MIN), "INT64_MIN");
}

TEST(Statements, AreBrokenOutsideTextAndInnerBrackets)
{
    const std::string name(45, 'x'), text = "\"a \\\" (" + std::string(50, ' ') + "\\\\\"";
    EXPECT_EQ(wrapped_statements("    a = 1;\n    f(" + name + ", g(1, " + text + "));\n"),
              "    a = 1;\n    f(" + name + ",\n        g(1, " + text + "));\n");
}

TEST(Scopes, APrefixIsFreeOnlyWithAllItsEndings)
{
    Scope scope;
    EXPECT_EQ(scope.claim_prefix("a", {"_b_item", "_fire"}), "a");
    EXPECT_EQ(scope.claim_prefix("a_b", {"_fire", "_item"}), "a_b_2");
    EXPECT_EQ(scope.claim("a/fire"), "a_fire_2");
}

TEST(Includes, AreFollowedThroughFoldersBranchesMacrosAndCircles)
{
    const test::TempFolder folder;
    const auto source =
        folder.write("src/k.c", "\xef\xbb\xbf#include \"../a.h\"\r\n#include \"k.gen.h\"\n#if 0\n"
                                "  #  include\"sub/b.h\"\n#endif\n#define TABLE \"c.inc\"\n"
                                "// #include \"unused.h\"\n#include <unused.h>\n");
    folder.write("a.h", "#include \"src/../a.h\"\n");
    for (const char *name : {"src/sub/b.h", "src/c.inc", "src/unused.h"})
        folder.write(name, "");
    EXPECT_THAT(
        with_included_files(source),
        ::testing::ElementsAre(source, folder / "src/../a.h", folder / "src/sub/b.h", folder / "src/c.inc"));
}

} // namespace
} // namespace danbi::codegen
