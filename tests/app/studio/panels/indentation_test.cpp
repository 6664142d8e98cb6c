// Each line of well-indented C must be given the indent that it has.
#include "app/studio/panels/code/indentation.h"

#include <gtest/gtest.h>

#include <sstream>

namespace danbi::studio {
namespace {

TEST(Indentation, GivesEachLineItsPlace)
{
    std::istringstream lines(R"(typedef struct {
    int count;
} state;
static const int steps[] = {
    1, 2,
    3,
};
int fire(const kernel *k,
         size_t n)
{
    if (n == 0) return 1;
    if (n == 1)
        return 2;
    else if (n == 2)
        return 3;
    else
        n--;
    for (size_t i = 0; i < n; ++i)
        if (k->in[i] > 0 &&
            i > 2)
            k->out[i] = 0;
    while (n)
    {
        n = f(n) +
            g(n);
        call(
            n);
    }
    for (;;)
        if (first &&
            second) {
            break;
        } else {
            continue;
        }
    do
        n++;
    while (n < 3);
    return n ? 1 : 0;
}
int after;)");
    std::string code;
    for (std::string line; std::getline(lines, line); code += line + '\n') {
        const std::size_t indent = line.find_first_not_of(' ');
        EXPECT_EQ(indent_after(code, line[indent]), static_cast<int>(indent)) << line;
    }
}

TEST(Indentation, FollowsLabelsTabsAndCodeThatIsBroken)
{
    EXPECT_EQ(indent_after("switch (x) {\ncase 1:\n", 0), 4);
    EXPECT_EQ(indent_after("switch (x) {\ncase 1:\n    y();\n", 0), 4);
    EXPECT_EQ(indent_after("{\r\n\tif (x)\r\n", 0), 8);
    for (const char *code : {"", ")\n", "}\n", ";\n", "};\n"})
        EXPECT_EQ(indent_after(code, '}') + indent_after(code, 0), 0) << code;
}

} // namespace
} // namespace danbi::studio
