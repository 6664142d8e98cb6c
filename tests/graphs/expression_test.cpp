// References and their arithmetic.
#include "graphs/analysis/expression.h"
#include "graphs/model/reference.h"
#include "tests/graphs/fixture.h"

namespace danbi::graphs {
namespace {

// The result as TOML, or the fault. n is 7 and x is 0.5.
std::string computed(const std::string &text)
{
    std::string fault;
    const auto expression = parse_expression(text, fault);
    const auto value_of = [](const std::string &name) {
        return name == "n" ? Value(7) : name == "x" ? Value(0.5) : Value();
    };
    const Value value = expression ? evaluate(*expression, value_of, fault) : Value();
    return fault + write_value(value);
}

TEST(Expression, FollowsC)
{
    for (const auto &[text, result] : std::vector<std::pair<std::string, std::string>>{
             {"2 * n + 1", "15"},
             {"2 * (n + 1)", "16"},
             {"10 - 3 - 2", "5"},
             {"100 / 10 / 5", "2"},
             {"-n / 2", "-3"},
             {"-n % 4", "-3"},
             {"n / 2 * x", "1.5"},
             {"n / 2.", "3.5"},
             {"+1e+2-.5", "99.5"},
             {"0x1e+1", "31"},
             {"010", "8"},
             {"-9223372036854775807 - 1", "-9223372036854775808"},
             {"unset + 1", ""},
             {"(n < 7) + 2 * (n <= 7) + 4 * (n > x) + 8 * (x >= 1) + 16 * (n == 7.) + 32 * (n != 7)", "22"},
             {"2 == 1 + 1 < 3", "0"},
             {"9007199254740993 > 9007199254740992", "1"},
             {"n > 9 ? 1 : n > 5 ? 2 : 3", "2"},
             {"n - 7 ? 1 / (n - 7) : 4", "4"},
             {"(n ? 1 : x) / 2", "0.5"},
             {"unset ? 1 : 2", ""},
             {"(n && x) + 2 * (0 || n < 0) + 4 * !0 + 8 * !!n + 16 * (1 || 0 && 0)", "29"},
             {"(0 && 1 / 0) + (1 || unset)", "1"},
             {"('a)' == \"a)\") + 2 * ('' != 'b')", "3"},
             {"min(n, 3, 5) + max(-1, -n) + abs(-n) + gcd(12, -18, 8)", "11"},
             {"max(n, x) / 2 + abs(-x)", "4.0"},
             {"floor(-x) + 10 * ceil(x) + 100 * round(2.5) + 1000 * round(n)", "7309"},
             {"sqrt(16) + pow(2, -1) + log10(1000) + log(exp(0)) + sin(0) + cos(0)", "8.5"},
         })
        EXPECT_EQ(computed(text), result) << text;
}

TEST(Expression, NamesItsFaults)
{
    std::string long_sum = "1";
    for (int i = 0; i < 100'000; ++i)
        long_sum += "+1";
    for (const auto &[text, fault] : std::vector<std::pair<std::string, std::string>>{
             {"n / 0", "division by zero"},
             {"n % (n - 7)", "division by zero"},
             {"x / 0", "division by zero"},
             {"9223372036854775807 + 1", "overflow"},
             {"4294967296 * 4294967296", "overflow"},
             {"1e308 * 10", "overflow"},
             {"(-9223372036854775807 - 1) / -1", "overflow"},
             {"-(-9223372036854775807 - 1)", "overflow"},
             {"9223372036854775808", "out of range"},
             {"x % 2", "integers"},
             {"sqrt(-n)", "it needs sqrt(-7), which has no finite value"},
             {"pow(0, -x)", "pow(0, -0.5)"},
             {"round(1e19)", "no integer holds"},
             {"abs(-9223372036854775807 - 1)", "overflows"},
             {"tan(1)", "no function 'tan'; there are abs"},
             {"pow(2)", "takes two numbers"},
             {"sqrt(1, 2)", "takes one number"},
             {"known(n)", "a property of an input"},
             {"in.rate", "a stream has no 'rate'; it has sample_rate"},
             {"'open", "is not closed"},
             {"2 +", "at the end"},
             {"", "at the end"},
             {"(2", "')'"},
             {"n ? 2", "':'"},
             {"n = 2", "an operator before '= 2'"},
             {"2 n", "an operator before 'n'"},
             {"2n", "not a number"},
             {"09", "not a number"},
             {"$n", "without '$'"},
             {std::string(100'000, '('), "deep"},
             {std::string(100'000, '-'), "deep"},
             {long_sum, "terms"},
         })
        EXPECT_TRUE(contains(computed(text), fault));
}

TEST(Reference, IsAWholeStringOrPlainText)
{
    EXPECT_EQ(reference_in("$name"), "name");
    EXPECT_EQ(reference_in("$((a) * (b))"), "(a) * (b)");
    for (const char *text : {"$", "$5", "$$name", "a $name", "$name.wav", "${HOME}", "$(a) $(b)", "$(a"})
        EXPECT_FALSE(reference_in(text)) << text;
    EXPECT_EQ(literal_in("$$a$$"), Value("$a$$"));
    EXPECT_EQ(literal_in("$$name"), Value("$name"));
    EXPECT_EQ(literal_in("$$$"), Value("$$"));
    EXPECT_EQ(literal_in("plain"), Value("plain"));
}

TEST(Reference, MapsNamesAndNothingElse)
{
    const auto rename = [](const std::string &name) { return name == "e5" ? "z" : name; };
    EXPECT_EQ(map_names("$( e5*1e5 + 1.e5+e55-e5)", rename), Value("$( z*1e5 + 1.e5+e55-z)"));
    const Value mixed("$(e5(e5 .e5, e5. e5) + ('e5)' == e5))");
    EXPECT_EQ(map_names(mixed, rename), Value("$(e5(e5 .e5, e5. e5) + ('e5)' == z))"));
    EXPECT_EQ(map_ports(mixed, rename), Value("$(e5(z .e5, z. e5) + ('e5)' == e5))"));
    EXPECT_EQ(map_names("$$e5", rename), Value("$$e5"));
}

} // namespace
} // namespace danbi::graphs
