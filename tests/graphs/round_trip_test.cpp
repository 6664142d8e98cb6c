// Properties that hold for seeded random files and graphs, valid or not.
#include "graphs/model/edits.h"
#include "tests/graphs/fixture.h"

#include <cmath>
#include <random>

namespace danbi::graphs {
namespace {

class Dice {
public:
    explicit Dice(unsigned seed) : engine_(seed) {}

    std::size_t below(std::size_t count) { return engine_() % count; }

    template <class T>
    T one_of(const std::vector<T> &choices)
    {
        return choices[below(choices.size())];
    }

    std::string text()
    {
        std::string text;
        for (std::size_t left = below(6); left > 0; --left)
            text += one_of<std::string>({"a", "\"", "\"\"", "'", "\\", "\n", "\r", "\t", " ", "#", "$", "단",
                                         "\x7f", "]", ".", std::string(1, '\0')});
        return text;
    }

    Value value(int depth = 0)
    {
        if (depth > 1 || below(3))
            return one_of<Value>(
                {true, 0, INT64_MIN, INT64_MAX, 0.1, -0.0, 1e300, 3.0, HUGE_VAL, std::nan(""), text()});
        std::vector<Value> items(below(2) ? below(3) : 30);
        for (Value &item : items)
            item = below(9) ? value(depth + 1) : Value::table({{text(), value(depth + 1)}});
        return Value::array(std::move(items));
    }

private:
    std::mt19937 engine_;
};

// Writes a graph in any of TOML's spellings, with numbered comments wherever one may stand.
class Scribbler {
public:
    explicit Scribbler(unsigned seed) : dice_(seed) {}

    std::string file()
    {
        line("format = 1");
        line("libraries = " + array([] { return "'zlib'"; }));
        if (dice_.below(2))
            line("ticket = " + array([&] { return "{ servers = " + array([] { return "'a.b'"; }) + " }"; }));
        if (dice_.below(2)) {
            line("[params]");
            line("a = " + numbers());
            line("b.value = 2");
            line("[params.c]");
            line("note = '''\n# text\n'''");
        }
        for (std::size_t left = dice_.below(4); left > 0; --left)
            kernel("k" + std::to_string(left));
        line(dice_.one_of<std::string>({"[layout]", "[other.deep]", "[[others]]"}));
        line("k1 = [" + gap() + "1," + gap() + "2" + gap() + "]");
        line("");
        return text_;
    }

    int comments = 0;

private:
    std::string comment() { return " # <" + std::to_string(comments++) + "> \"["; }

    std::string gap()
    {
        std::string text;
        while (!dice_.below(3))
            text += (dice_.below(3) ? comment() : "") + '\n';
        return text;
    }

    void line(const std::string &statement)
    {
        text_ += gap() + statement + (dice_.below(4) ? "" : comment()) + '\n';
    }

    std::string array(const std::function<std::string()> &item)
    {
        std::string text = '[' + gap();
        for (std::size_t left = dice_.below(4); left > 0; --left)
            text += item() + gap() + (left > 1 || dice_.below(2) ? "," : "") + gap();
        return text + ']';
    }

    std::string numbers()
    {
        return array([&] {
            return dice_.one_of<std::string>({"1", "0x1F", "1_000.5", "[1, 2]", "0." + std::string(40, '3')});
        });
    }

    void kernel(const std::string &name)
    {
        line("[[kernel]]");
        line("name = '" + name + "'");
        line(dice_.one_of<std::string>({"parallel = false", "odd = {}", "outputs = []", "odd.deep.er = 1"}));
        const std::size_t style = dice_.below(3);
        if (style == 0) {
            line("params = { a = " + numbers() + ", b = '" + std::string(dice_.below(90), 'x') + "' }");
            line("inputs = " + array([] { return "{ name = 'in', type = 'float' }"; }));
        } else if (style == 1) {
            line("params.a = " + numbers());
            line("label = \"#\\\"\"");
            line("params.b.type = 'f64'");
        } else {
            line("[kernel.params]");
            if (dice_.below(2))
                line("a = 1");
            line("[[kernel.inputs]]");
            line("name = 'in'");
        }
        if (dice_.below(2)) {
            line("[[queue]]");
            line("initial = " + array([&] { return "{ x = " + numbers() + " }"; }));
        }
    }

    Dice dice_;
    std::string text_;
};

TEST(RoundTrip, FormattingKeepsMeaningAndCommentsAndSettles)
{
    for (unsigned seed = 0; seed < 1000; ++seed) {
        Scribbler scribbler(seed);
        const std::string text = scribbler.file();
        const std::string once = formatted(text);
        ASSERT_EQ(parsed(once), parsed(text)) << text << "\nbecame\n" << once;
        ASSERT_EQ(formatted(once), once) << "from\n" << text;
        ASSERT_EQ(std::ranges::count(once, '<'), scribbler.comments) << text << "\nbecame\n" << once;
        for (int i = 0; i < scribbler.comments; ++i)
            ASSERT_TRUE(contains(once, "# <" + std::to_string(i) + "> \"["));
    }
}

void edit_at_random(Graph &graph, Dice &dice)
{
    const std::string name = "n" + std::to_string(new_id());
    if (graph.kernels.empty() || !dice.below(8)) {
        insert_elements(graph, parsed(everything), {1.5, 0});
        return;
    }
    Kernel &kernel = graph.kernels[dice.below(graph.kernels.size())];
    const ElementId id = kernel.id;
    const std::vector<std::function<void()>> edits{
        [&] { kernel.note = dice.text(); },
        [&] { kernel.firings = dice.value(); },
        [&] { kernel.parallel = !kernel.parallel; },
        [&] { kernel.position = Point{static_cast<double>(dice.below(999)) / 7, -3}; },
        [&] {
            kernel.params.push_back({.name = dice.text() + name, .value = dice.value(), .note = dice.text()});
        },
        [&] { kernel.outputs.push_back({.name = name, .type = dice.text(), .push = dice.value()}); },
        [&] {
            graph.queues.push_back(
                {.from = {kernel.name, "out"}, .to = {kernel.name, "in"}, .initial = dice.value()});
        },
        [&] { graph.params.push_back({.name = name, .value = dice.value()}); },
        [&] { std::ranges::reverse(graph.kernels); },
        [&] { rename_element(graph, id, name); },
        [&] { remove_elements(graph, {&id, 1}); },
    };
    dice.one_of(edits)();
}

TEST_F(Checking, AnyEditedGraphReadsBackEqualAndItsFixesApply)
{
    for (unsigned seed = 0; seed < 200; ++seed) {
        Dice dice(seed);
        graph = parsed(everything);
        for (int step = 0; step < 12; ++step)
            edit_at_random(graph, dice);
        for (int round = 0; round < 2; ++round) {
            const std::string text = write_graph(graph);
            ASSERT_EQ(parsed(text), graph) << "seed " << seed << '\n' << text;
            ASSERT_EQ(formatted(text), text) << "seed " << seed;
            problems();
            for (const Problem &problem : result.problems)
                if (problem.fix)
                    problem.fix->apply(graph);
        }
    }
}

TEST_F(Checking, ADamagedFileIsRefusedWithAPlaceOrSavesBackWhole)
{
    const std::string pieces = "[]{}=,.\"'#\n \\$(0-x";
    for (unsigned seed = 0; seed < 3000; ++seed) {
        Dice dice(seed);
        std::string text = everything;
        text.replace(dice.below(text.size()), dice.below(4), dice.below(3),
                     pieces[dice.below(pieces.size())]);
        const ReadResult read = read_graph(text);
        if (!read.graph) {
            ASSERT_GT(read.problem.position.line, 0) << text;
            continue;
        }
        graph = *read.graph;
        problems();
        ASSERT_EQ(parsed(write_graph(graph)), graph) << text;
    }
}

} // namespace
} // namespace danbi::graphs
