// The fixture's graphs, and the test program's entry.
#include "tests/app/studio/shell/studio_test.h"

#include "tests/support/command.h"

#include <QApplication>
#include <QSettings>

namespace danbi::test {

const TempFolder &editor_home()
{
    static const TempFolder home;
    return home;
}

std::string chain_graph(const std::string &source_keys)
{
    return R"(format = 2

[[kernel]]
name = "numbers"
outputs = [{ name = "out", type = "i32", push = 1 }]
)" + source_keys +
           R"(

[[kernel]]
name = "middle" # a comment
inputs = [{ name = "in", type = "i32" }]
outputs = [{ name = "out", type = "i32" }]

[[kernel]]
name = "sink"
use = "io.write"
type = "i32"
params = { path = "" }

[[queue]]
from = "numbers.out"
to = "middle.in"

[[queue]]
from = "middle.out"
to = "sink.in"

[layout]
numbers = [0, 0]
middle = [300, 0]
sink = [600, 0]
)";
}

std::string middle_code(const std::string &statement)
{
    return R"(#include "middle.gen.h"
#include <stdio.h>
#include <stdlib.h>
danbi_status middle_fire(const middle_kernel *k)
{
    const int32_t *x = danbi_reserve_pop(k->in, 1);
    if (!x) return DANBI_DONE;
    )" + statement +
           R"(
    int32_t *y = danbi_reserve_push(k->out, 1);
    if (!y) return DANBI_DONE;
    *y = *x;
    danbi_commit_push(k->out);
    danbi_commit_pop(k->in);
    return DANBI_OK;
}
)";
}

void StudioTest::TearDown()
{
    EXPECT_TRUE(dialogs_were_as_expected()) << surprises.join('\n').toStdString();
    QSettings().clear();
}

void StudioTest::open_chain(const std::string &statement, const std::string &source_keys)
{
    folder.write("numbers.c", R"(#include "numbers.gen.h"
danbi_status numbers_fire(const numbers_kernel *k, size_t n)
{
    for (size_t i = 0; i < n; ++i)
        k->out[i] = (int32_t)(k->first + i);
    return DANBI_OK;
}
)");
    folder.write("middle.c", middle_code(statement));
    open(folder.write("chain.danbi", chain_graph(source_keys)));
}

} // namespace danbi::test

int main(int argc, char **argv)
{
    testing::InitGoogleMock(&argc, argv);
    danbi::test::isolate_editor(danbi::test::editor_home().path());
    qputenv("XDG_CACHE_HOME", danbi::test::shared_cache().c_str());
    const QApplication application(argc, argv);
    return RUN_ALL_TESTS();
}
