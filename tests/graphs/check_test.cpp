// The rules of a graph file: each fault is named at its place, and its fix mends it.
#include "tests/graphs/fixture.h"

namespace danbi::graphs {
namespace {

struct Fault {
    std::string from, to; // an edit to `pipeline`; with no `from`, `to` is added at the end
    std::string message;

    std::string text() const { return from.empty() ? pipeline + to : replaced(pipeline, from, to); }
};

Fault in_square(const std::string &line, const std::string &message)
{
    return {"parallel = true", line, message};
}

Fault ticket(const std::string &issuer, const std::string &servers, const std::string &message)
{
    return {"", "[[ticket]]\nissuer = '" + issuer + "'\nservers = [" + servers + "]", message};
}

Fault record(const std::string &name, const std::string &fields, const std::string &message)
{
    return {"", "[[type]]\nname = '" + name + "'\nfields = [" + fields + "]", message};
}

Fault buffer(const std::string &keys, const std::string &message)
{
    return {"",
            "[[buffer]]\nname = 'b'\n" + keys +
                "\n[[type]]\nname = 'r'\nfields = [{ name = 'x', type = 'u8', count = 2 }]",
            message};
}

Fault library(const std::string &keys, const std::string &message)
{
    return {"", "[[kernel]]\nname = 'f'\nuse = 'dsp.fir'\n" + keys, message};
}

TEST_F(Checking, ValidGraphsHaveNoProblems)
{
    EXPECT_EQ(problems_of(pipeline), "");
    EXPECT_EQ(problems_of(everything), "");
    EXPECT_EQ(problems_of("format = 1" + block("read", "", "") + block("main", "", "") +
                          block("exp", "", "") + block("int", "", "")),
              "");
}

TEST_F(Checking, NamesEachFault)
{
    folder.write("five.raw", "12345");
    for (const Fault &fault : std::vector<Fault>{
             in_square("parallel = 'yes'", "14:1: error: 'parallel' must be true or false, not a string"),
             in_square("colour = 1", "unknown key 'colour'; the keys here are name, label"),
             in_square("style = 'modern'", "unknown style"),
             in_square("style = 'paper'", "declares none"),
             in_square("function = 'a b'", "'a b' is not a name"),
             in_square("function = 'danbi_x'", "keeps for itself"),
             in_square("function = 'sink'",
                       "'sink' shares the function 'sink' with 'square', but its outputs are none"),
             in_square("function = 'sink'\nsource = 'other.c'",
                       "is in 'other.c' for 'square', but in 'sink.c'"),
             in_square("stack = '16 cats'", "a size such as"),
             in_square("stack = '99999999999G'", "a size such as"),
             in_square("firings = -1", "at least 0, not -1"),
             in_square("firings = '$(n / (n - 4))'", "firings of 'square': division by zero"),
             in_square("params = { a = '$m' }", "no parameter 'm'"),
             in_square("params = { a = '$(n +)' }", "parameter 'a' of 'square': expected a number"),
             in_square("params = { a = { type = 'i64', value = 1.5 } }", "expected i64, not a float"),
             in_square("params = { a = { type = 'i64', value = '$(n * 1.0)' } }", "expected i64, not f64"),
             in_square("params = { a = { type = 'f32', value = 1 } }", "cannot be 'f32'"),
             in_square("params = { a = { type = 'u8[]', value = [1, 256] } }",
                       "item 2: 256 does not fit in u8"),
             in_square("params = { a = ['x'] }", "expected a number"),
             in_square("params = { a = \"\\u0000\" }", "zero byte"),
             in_square("params = { a = 2020-01-01 }", "cannot be a date"),
             in_square("params = { a = [1], a_count = 1 }", "the length of the array"),
             in_square("params = { int = 1 }", "C keyword"),
             in_square("buffers = { table = 'none' }", "no buffer 'none'"),
             in_square("buffers = { in = 'none' }", "two fields named 'in'"),
             {"pop = 2", "pop = 0", "12:40: error: pop of 'square.in': it must be at least 1"},
             {"pop = 2", "pop = 2.0", "not a float"},
             {"pop = 2", "pop = 'n'", "not \"n\""},
             {"n = 4", "n = {}", "needs a value or a type"},
             {"n = 4", "'a b' = 4", "not a name"},
             {"\"i64\"", "\"i128\"", "unknown type 'i128' of 'source.out'"},
             {"type = \"i64\", ", "", "'source.out' needs a type"},
             {"name = \"sink\"\n", "", "this kernel needs a name"},
             {"\"sink\"", "\"단비\"", "not a name"},
             {"to = \"sink.in\"", "", "'to' is missing"},
             {"to = \"sink.in\"", "to = 'source.out'", "'source.out' is an output, but 'to' needs an input"},
             {"to = \"sink.in\"", "to = 'source.in'", "no input 'source.in'; 'source' has none"},
             {"format = 1", "libraries = ['-lz']", "pkg-config"},
             {"", "capacity = 0", "capacity of the queue to 'sink.in'"},
             {"", "initial = [1.5]", "i64 needs an integer"},
             {"", "initial = 1", "expected an array"},
             {"", block("lone", "1", ""), "no queue feeds the input 'lone.in'"},
             {"", block("lone", "", "1"), "no queue reads the output 'lone.out'"},
             {"", block("lone", "", "", "firings = 1"), "no block kernel"},
             {"", block("a", "", "", "params.x = 1") + block("b", "", "", "function = 'a'\nparams.x = 1.5"),
              "(x: f64), not (x: i64)"},
             {"", "[ticket]\nissuer = 'a'", "one more pair of brackets"},
             {"", "[[input]]\nname = 'in'", "leads nowhere"},
             {"", "[[input]]\nname = 'in'\nto = ['sink.in']", "already has a queue"},
             ticket("square.out", "'square.in'", "'issuer' needs an input"),
             ticket("square.in", "'sink.in'", "ports of one kernel"),
             ticket("square.in", "'square.in'", "at most one"),
             ticket("square.in", "", "no servers"),
             ticket("sink.in", "", "'sink' is sequential"),
             record("r", "", "no fields"),
             record("size_t", "{ name = 'x', type = 'u8' }", "already a type"),
             record("sink_kernel", "{ name = 'x', type = 'u8' }", "sink.gen.h needs"),
             record("r", "{ name = 'x', type = 'r' }", "contains itself"),
             record("r", "{ name = 'x', type = 'u8', count = 0 }", "at least 1"),
             record("r", "{ name = 'x', type = 'f64', count = 4611686018427387904 }", "larger than"),
             record("r", "{ name = 'x', type = 'u8' }, { name = 'x', type = 'u8' }", "another field"),
             buffer("type = 'u8'", "either 'values' or 'file'"),
             buffer("type = 'u8'\nvalues = []\nfile = 'five.raw'", "not both"),
             buffer("type = 'u8'\nfile = 'none.raw'", "cannot find the file 'none.raw'"),
             buffer("type = 'r'\nfile = 'five.raw'", "no whole number of r items of 2 bytes"),
             buffer("type = 'f32'\nvalues = [1e39]", "does not fit in f32"),
             buffer("type = 'cf32'\nvalues = [[1]]", "[re, im]"),
             buffer("type = 'r'\nvalues = [{ y = 1 }]", "no field 'y'"),
             buffer("type = 'r'\nvalues = [{ x = [1] }]", "an array of 2"),
             library("type = 'u8'", "there are f32 and i64"),
             library("type = 'f32'", "needs the parameter 'taps'"),
             library("params = { tap = [1] }", "did you mean 'taps'?"),
             library("params = { taps = [1], step = 2 }", "less than its pop"),
             library("params = { taps = [1], step = 0.5 }", "expected i64"),
             library("source = 'a.c'", "takes no 'source'"),
             {"", block("f", "", "", "use = 'dsp.fri'"), "did you mean 'dsp.fir'?"},
             {"", block("f", "", "", "use = 'dps.fir'"), "did you mean 'dsp'?"},
             {"", block("f", "", "", "use = 'fir'"), "neither PACK.KERNEL nor"},
             {"", block("f", "", "", "use = 'dsp.load'\ntype = 'u8'"), "needs a buffer for 'table'"},
         }) {
        EXPECT_TRUE(contains(problems_of(fault.text()), fault.message));
        EXPECT_FALSE(result.plan) << fault.message;
        for (const Problem &problem : result.problems)
            EXPECT_GT(problem.position.line, 0) << problem.message;
    }
}

TEST_F(Checking, RefusesNamesThatCOrTheStructUse)
{
    for (const std::string name :
         {"int", "asm", "typeof", "bool", "true", "linux", "unix", "errno", "EINTR", "NULL", "INT32_MAX",
          "UINT_FAST8_MAX", "_Bool", "__x", "params", "rates", "state", "first", "danbi_x"})
        EXPECT_TRUE(contains(problems_of(replaced(pipeline, "\"out\"", '"' + name + '"')),
                             "8:14: error: '" + name + "' "));
    for (const std::string name : {"read", "class", "E", "I", "k", "MAX", "_x", "out_count"})
        EXPECT_EQ(problems_of(replaced(replaced(pipeline, "\"out\"", '"' + name + '"'), "source.out",
                                       "source." + name)),
                  "");
}

TEST_F(Checking, FixesMendTheirProblems)
{
    for (const Fault &fault : std::vector<Fault>{
             in_square("paralel = true",
                       "graph.danbi:14:1: error: unknown key 'paralel'; did you mean 'parallel'?"),
             in_square("colour = 1", "unknown key"),
             in_square("type = 'f32'", "takes no 'type'"),
             in_square("params = { errno = 1 }", "macro"),
             in_square("ordered = false", "warning: 'ordered = false' changes nothing"),
             {"pop = 2", "pop = 2, peak = 3", "did you mean 'peek'?"},
             {"pop = 2", "pop = 2, peek = 1", "less than its pop"},
             {"pop = 2", "push = 2", "not 'push'"},
             {"push = 3", "pop = 3", "not 'pop'"},
             {", push = 3", "", "a rate on every port"},
             {"\"i64\", pop = 5", "'f32', pop = 5", "'square.out' gives i64, but 'sink.in' takes f32"},
             {"\"square.in\"", "'sqare.in'", "no kernel 'sqare'; did you mean 'square.in'?"},
             {"\"square.in\"", "'square'", "must be KERNEL.PORT"},
             {"[params]", "[parms]", "did you mean 'params'?"},
             {"", queue("source.out", "sink.in"), "already has a queue (line 24)"},
             {"", block("a", "", "") + block("a", "", ""), "another kernel is named 'a'"},
             {"", "[layout]\ngone = [0, 0]", "warning: [layout] places 'gone'"},
             {"", "[layout]\nsink = [0]", "must be two numbers"},
             {"", block("a", "1", "1") + queue("a.out", "a.in", "initial = [0]"),
              "the cycle a -> a needs a queue with feedback = true"},
         }) {
        EXPECT_TRUE(contains(problems_of(fault.text()), fault.message));
        const auto fixable = std::ranges::find_if(
            result.problems, [](const Problem &problem) { return problem.fix.has_value(); });
        ASSERT_NE(fixable, result.problems.end()) << fault.message;
        fixable->fix->apply(graph);
        EXPECT_EQ(problems(), "") << fault.message;
        EXPECT_EQ(problems_of(write_graph(graph)), "") << fault.message;
    }
}

TEST_F(Checking, AProblemNamesItsElementAndField)
{
    problems_of(replaced(pipeline, "pop = 2", "pop = 0"));
    ASSERT_EQ(result.problems.size(), 1U);
    const Problem &problem = result.problems[0];
    EXPECT_EQ(problem.element, graph.kernels[1].id);
    EXPECT_EQ(problem.part, graph.kernels[1].inputs[0].id);
    EXPECT_EQ(problem.field, "pop");
    EXPECT_EQ(problem.port, "in");
}

TEST_F(Checking, AFieldThatIsSetEndsTheComplaintAboutItsOldValue)
{
    problems_of(replaced(pipeline, "parallel = true", "parallel = 1"));
    graph.kernels[1].parallel = true;
    EXPECT_EQ(problems(), "");
}

TEST_F(Checking, ResolvesTicketLinks)
{
    problems_of(pipeline);
    EXPECT_EQ(interface_of("square").links, (std::vector<TicketLink>{{0, "in", {"out"}}}));
    EXPECT_TRUE(result.plan->kernels[1].links.empty());

    problems_of(everything);
    EXPECT_EQ(interface_of("mix").links,
              (std::vector<TicketLink>{{graph.tickets[0].id, "in", {"back", "out"}}}));
    EXPECT_EQ(result.plan->kernels[0].links, interface_of("mix").links);

    problems_of(replaced(replaced(replaced(pipeline, ", pop = 2", ""), ", push = 3", ""), "true",
                         "true\nordered = false"));
    EXPECT_TRUE(interface_of("square").links.empty());
}

TEST_F(Checking, AMissingPackLeavesAPlaceholderWithOneError)
{
    problems_of(
        replaced(pipeline, block("square", "2", "3"), block("square", "", "", "use = 'gone.square'")));
    EXPECT_EQ(result.problems.size(), 1U);
    EXPECT_EQ(interface_of("square").origin, Interface::Origin::missing);
    EXPECT_EQ(interface_of("square").inputs.at(0).name, "in");
    EXPECT_EQ(interface_of("square").outputs.at(0).name, "out");
}

TEST_F(Checking, OverridesAreJudgedAndLeaveTheDefaults)
{
    const std::string text =
        replaced(replaced(pipeline, "pop = 2", "pop = '$n'"), "n = 4", "n = 4\nx = 0.5\nb = true\nh = [1]");
    context.overrides = {"n=9", "x=2", "b=false", "h=1, 2", "h=[1_000, 0x10]"};
    EXPECT_EQ(plan_of(text).params[0].value, Value(4));
    EXPECT_EQ(interface_of("square").inputs[0].pop, 9);
    for (const auto &[assignment, message] :
         {std::pair{"n=0", "at least 1"},
          {"n=1.5", "--param n takes a whole number, not '1.5'; for fractions, write"},
          {"n=99999999999999999999", "out of range"},
          {"x=abc", "takes a number"},
          {"b=2", "true or false"},
          {"h=1,,2", "lacks a number"},
          {"m=1", "no parameter 'm'"},
          {"n", "NAME=VALUE"}}) {
        context.overrides = {assignment};
        EXPECT_TRUE(contains(problems(), message));
    }
}

TEST_F(Checking, ALongArrayIsJudgedAgainWhenItOrItsTypeChanges)
{
    graph = parsed("[[buffer]]\nname = 'b'\ntype = 'i16'");
    graph.buffers[0].values = Value::array(std::vector<Value>(1000, 300));
    EXPECT_EQ(problems(), "");
    graph.buffers[0].type = "u8";
    EXPECT_TRUE(contains(problems(), "300 does not fit"));
    graph.buffers[0].values = Value::array(std::vector<Value>(1000, 3));
    EXPECT_EQ(problems(), "");
}

} // namespace
} // namespace danbi::graphs
