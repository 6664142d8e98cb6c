// The files that a program carries must open as a graph in a folder of their own.
#include "codegen/graph_files.h"
#include "graphs/analysis/check.h"
#include "graphs/file/reader.h"
#include "tests/support/danbi_test.h"

namespace danbi::test {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view own_ports = "[[input]]\nname = \"in\"\nto = [\"inner.in\"]\n";

graphs::CheckResult checked(const fs::path &file, const fs::path &packs)
{
    graphs::CheckContext context(file, packs);
    return graphs::check(graphs::load_graph(file).graph.value(), context);
}

TEST(GraphFiles, OpenElsewhereWhereverTheirPartsWere)
{
    const TempFolder home, elsewhere;
    const auto using_one = [](const std::string &use) {
        return GraphText(own_ports).kernel("inner", "use = \"" + use + '"');
    };
    home.write("far/away.danbi", GraphText(own_ports).io("write", "-", "u8", "inner"));
    home.write("common/a=b.danbi", using_one((home / "far/away.danbi").string()));
    home.write("work/parts/near.danbi", using_one("../../common/a=b.danbi"));
    const fs::path file =
        home.write("work/top.danbi", GraphText()
                                         .io("read", "-")
                                         .kernel("part", "use = \"./parts/near.danbi\" # kept")
                                         .queues("read > part"));
    const graphs::CheckResult original = checked(file, source_folder() / "plugins");
    ASSERT_TRUE(original.plan);

    const auto files = codegen::graph_files(*graphs::load_graph(file).graph, file, original.files);
    for (const auto &[name, text] : files) {
        EXPECT_THAT(name, Not(::testing::ContainsRegex("^/|\\.\\.|=")));
        EXPECT_THAT(text, Not(HasSubstr(home.path().string())));
        elsewhere.write(name, text);
    }
    EXPECT_EQ(files.at(0).name, "top.danbi");
    EXPECT_THAT(files[0].text, HasSubstr("\"./parts/near.danbi\" # kept"));
    EXPECT_EQ(checked(elsewhere / "top.danbi", "/no/packs").plan.value().kernels.at(1).name,
              "part/inner/inner/inner");
}

} // namespace
} // namespace danbi::test
