// The C of the planted kernels.
#include "tests/app/studio/profiler/planted.h"

#include "app/studio/canvas/view/canvas_view.h"
#include "app/studio/controllers/profile_controller.h"
#include "tests/support/graph_text.h"

#include <QTabBar>
#include <QTest>

namespace danbi::test {
namespace {

constexpr auto helpers = R"(
#include <poll.h>
#include <stdio.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>
#define doze(microseconds) usleep((useconds_t)(microseconds))
static inline double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}
)";

std::string source_code(const Planted &planted)
{
    return std::string("#include \"source.gen.h\"") + helpers + R"(
danbi_status source_fire(const source_kernel *k)
{
    static int32_t x;
    if (x == )" +
           std::to_string(planted.items) + R"() return DANBI_DONE;
    )" + planted.source +
           R"(
    int32_t *out = danbi_reserve_push(k->out, 1);
    if (!out) return DANBI_DONE;
    *out = x++;
    danbi_commit_push(k->out);
    return DANBI_OK;
}
)";
}

std::string planted_code(const Planted &planted)
{
    return std::string("#include \"middle.gen.h\"") + helpers + planted.top + R"(
danbi_status middle_fire(const middle_kernel *k)
{
    )" + planted.before_pop +
           R"(
    const int32_t *in = danbi_reserve_pop(k->in, 1);
    if (!in) return DANBI_DONE;
    int32_t x = *in;
    danbi_commit_pop(k->in);
    int32_t *out = danbi_reserve_push(k->out, 1);
    if (!out) return DANBI_DONE;
    )" + planted.middle +
           R"(
    *out = x;
    danbi_commit_push(k->out);
    return DANBI_OK;
}
)";
}

} // namespace

std::filesystem::path write_planted(const TempFolder &folder, const Planted &planted)
{
    const std::string in = "inputs = [{ name = \"in\", type = \"i32\" }]\n";
    const std::string out = "outputs = [{ name = \"out\", type = \"i32\" }]\n";
    folder.write("source.c", source_code(planted));
    folder.write("middle.c", planted_code(planted));
    return folder.write("planted.danbi", GraphText("[params]\ncost = 2000")
                                             .kernel("source", out + planted.source_keys)
                                             .kernel("middle", in + out + "params = { cost = \"$cost\" }\n" +
                                                                   planted.middle_keys)
                                             .io("write", "", "i32", "sink")
                                             .queues("source > middle > sink", "capacity = 16"));
}

void ProfilerTest::profile_until_it_ends()
{
    press("F7");
    wait_for_the_end();
    ASSERT_EQ(outcome(), studio::RunSession::Outcome::finished) << text_of("Status").toStdString();
}

void ProfilerTest::go_to(const QString &page)
{
    activate();
    auto &bar = dynamic_cast<QTabBar &>(widget("Groups of results"));
    for (int tab = 0; tab < bar.count() && !find(page) && !find("Show " + page); ++tab)
        QTest::mouseClick(&bar, Qt::LeftButton, {}, bar.tabRect(tab).center());
    if (find("Show " + page))
        click("Show " + page);
    widget(page);
}

studio::Profile &ProfilerTest::profile() const
{
    return window.findChild<studio::ProfileController *>()->shown();
}

QStringList ProfilerTest::tags() const
{
    QStringList texts;
    for (const studio::Tag &tag : canvas().view().drawing().tags)
        texts << tag.text;
    return texts;
}

} // namespace danbi::test
