#include "tests/end_to_end/graphs.h"

#include <map>

namespace danbi::test {

std::string uses(const std::string &function, const std::string &more)
{
    const std::string in = "inputs = [{ name = 'in', type = 'i64' }]\n";
    const std::string out = "outputs = [{ name = 'out', type = 'i64' }]\n";
    const std::string pops = "inputs = [{ name = 'in', type = 'i64', pop = 1 }]\n";
    const std::string pushes = "outputs = [{ name = 'out', type = 'i64', push = 1 }]\n";
    const std::string parallel = "parallel = true\n";
    const std::map<std::string, std::string> ports{
        {"batches", in + out},
        {"bit_length", "inputs = [{ name = 'in', type = 'i64' }, { name = 'pending', type = 'task' }]\n"
                       "outputs = [{ name = 'out', type = 'i64' }, { name = 'again', type = 'task' }]\n"},
        {"doze", out + "blocking = true\n"},
        {"leap",
         parallel + out + "inputs = [{ name = 'in', type = 'i64' }, { name = 'steps', type = 'i64' }]\n"},
        {"main", parallel + in + out + "style = 'paper'\n"},
        {"misbehave", parallel + in + out},
        {"plus", parallel + pushes +
                     "inputs = [{ name = 'left', type = 'i64', pop = 1 }, { name = 'right', type = 'i64', "
                     "pop = 1 }]\n"},
        {"ramp", pushes},
        {"slice", in + out},
        {"smooth", parallel + pushes},
        {"stutter", parallel + in + out},
        {"tally", pops},
        {"translate", pops + pushes},
    };
    const std::string source = source_folder() / "tests/end_to_end/kernels" / (function + ".c");
    return "function = '" + function + "'\nsource = '''" + source + "'''\n" + ports.at(function) + more;
}

std::string smoothing(const std::string &gain, const std::string &peek, const std::string &pop)
{
    return uses("smooth", "inputs = [{ name = 'in', type = 'i64', pop = " + pop + ", peek = " + peek +
                              " }]\nparams.gain = " + gain);
}

GraphText ramp_graph(const std::string &firings, std::string_view top)
{
    return GraphText(top)
        .kernel("ramp", uses("ramp", firings.empty() ? "" : "firings = " + firings))
        .io("write", "-", "i64");
}

Items sequence(std::int64_t first, std::size_t count, std::int64_t step)
{
    Items items(count);
    for (std::size_t i = 0; i < count; ++i)
        items[i] = first + step * static_cast<std::int64_t>(i);
    return items;
}

Items items_in(std::string_view bytes)
{
    EXPECT_EQ(bytes.size() % sizeof(std::int64_t), 0U);
    Items items(bytes.size() / sizeof(std::int64_t));
    bytes.copy(reinterpret_cast<char *>(items.data()), items.size() * sizeof(std::int64_t));
    return items;
}

std::string bytes_of(const Items &items)
{
    return {reinterpret_cast<const char *>(items.data()), items.size() * sizeof items[0]};
}

void EndToEnd::expect_items(std::string_view graph, const Items &expected, const Words &flags) const
{
    for (const char *workers : {"1", "2", "7"}) {
        Words all = flags;
        all.insert(all.end(), {"--workers", workers});
        EXPECT_EQ(items_in(output_of(graph, all)), expected) << "with " << workers << " workers";
    }
}

} // namespace danbi::test
