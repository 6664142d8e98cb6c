// Times the whole window, panels and autosave included, from a key or a click until it has repainted.
// The status is 1 if a target is missed.
#include "tests/app/studio/driver/studio_driver.h"
#include "tests/bench/editor/large_graph.h"
#include "tests/support/temp_folder.h"

#include <QApplication>
#include <QDeadlineTimer>
#include <QElapsedTimer>

#include <cstdio>

namespace danbi::bench {
namespace {

constexpr double open_target_ms = 1000;
constexpr double edit_target_ms = 50;
constexpr int repeats = 9;
constexpr int watch_ms = 2500; // long enough for an autosave

double timed(const std::function<void()> &work)
{
    QElapsedTimer timer;
    timer.start();
    work();
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

double median_of(const std::function<void()> &before, const std::function<void()> &work)
{
    std::vector<double> times;
    for (int i = 0; i < repeats; ++i) {
        before();
        times.push_back(timed(work));
    }
    std::ranges::sort(times);
    return times[repeats / 2];
}

// The longest that the window would have left a key waiting.
double longest_pause()
{
    double longest = 0;
    for (const QDeadlineTimer end(watch_ms); !end.hasExpired();)
        longest = std::max(longest, timed([] { QApplication::processEvents(); }));
    return longest;
}

bool report(const char *what, double ms, double target_ms)
{
    std::printf("  %-52s %7.1f ms   target %6.1f%s\n", what, ms, target_ms,
                ms <= target_ms ? "" : "   MISSED");
    return ms <= target_ms;
}

bool time_editing(int buffer_values)
{
    std::printf("The whole window: 1,000 kernels and a buffer of %d values\n", buffer_values);
    const test::TempFolder folder;
    const auto file = folder.write("large.danbi", large_graph_text(true, buffer_values));
    test::StudioDriver editor;
    const auto reveal = [&](graphs::ElementId id) {
        editor.canvas().reveal(id);
        editor.press("Alt+0");
    };
    const auto reveal_kernel = [&] { reveal(editor.kernel("k512").id); };
    const auto reveal_queue = [&] { reveal(editor.queue_into("k512.in").id); };
    const auto type_a_letter = [&] { editor.type("x"); };
    const auto focus_label = [&] { editor.widget("Label").setFocus(); };
    const auto undo = [&] { editor.press("Ctrl+Z"); };
    const auto remove = [&] { editor.press("Del"); };

    const double open_ms = timed([&] { editor.open(file); });
    bool met = buffer_values > 1000 || report("open", open_ms, open_target_ms);
    met &= report("select a kernel", median_of(reveal_queue, reveal_kernel), edit_target_ms);
    met &= report("select a queue", median_of(reveal_kernel, reveal_queue), edit_target_ms);
    reveal_kernel();
    met &= report("a keystroke in the inspector", median_of(focus_label, type_a_letter), edit_target_ms);
    met &= report("longest pause while it autosaves", longest_pause(), edit_target_ms);
    const auto remove_kernel = [&] {
        reveal_kernel();
        remove();
    };
    met &= report("undo the deletion of a kernel", median_of(remove_kernel, undo), edit_target_ms);
    return met;
}

bool time_a_flood()
{
    std::printf("The whole window, while a graph prints as fast as it can\n");
    const test::TempFolder folder;
    folder.write("flood.c", R"(#include "flood.gen.h"
#include <stdio.h>
danbi_status flood_fire(const flood_kernel *k)
{
    puts("one line of a flood that never ends");
    return danbi_run_state(k) == DANBI_RUNNING ? DANBI_OK : DANBI_DONE;
}
)");
    test::StudioDriver editor;
    editor.open(folder.write("flood.danbi", "format = 2\n[[kernel]]\nname = \"flood\"\n"));
    editor.run_until_it_is_live();
    return report("longest pause", longest_pause(), 2 * edit_target_ms);
}

} // namespace
} // namespace danbi::bench

int main(int argc, char **argv)
{
    const danbi::test::TempFolder home;
    danbi::test::isolate_editor(home.path());
    const QApplication application(argc, argv);
    bool met = danbi::bench::time_editing(16);
    met &= danbi::bench::time_editing(1'000'000);
    met &= danbi::bench::time_a_flood();
    return met ? 0 : 1;
}
