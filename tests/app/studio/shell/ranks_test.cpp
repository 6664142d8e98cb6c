// A run on several ranks, from the run options to the overlay.
#include "tests/app/studio/shell/studio_test.h"

#include "app/studio/canvas/live/units.h"
#include "app/studio/panels/code/code_editor.h"

#include <QDialog>

namespace danbi::test {
namespace {

using RunningOnRanks = StudioTest;

TEST_F(RunningOnRanks, TheOverlayShowsRanksAndTheirTrafficAndTheRunCanBeStopped)
{
    open_chain();
    select("middle");
    fill("Rank", "1");
    expect_dialog([&](QDialog &dialog) {
        widget("Ranks").setFocus();
        type("2");
        dialog.accept();
    });
    press("Ctrl+F5");
    run_until_it_is_live();
    const studio::LiveRun &live = controllers().runs.live();
    wait_until([&] {
        return live.kernel("middle").value().firings > 0 && live.queue_into("sink.in")->bytes_per_second > 0;
    });
    EXPECT_EQ(studio::format_ranks(live.kernel("numbers").value()), "rank 0");
    EXPECT_EQ(studio::format_ranks(live.kernel("middle").value()), "rank 1");
    EXPECT_TRUE(live.queue_into("sink.in")->cut);

    press("F6");
    wait_until([this] { return controllers().debugging.debugger().pause() != nullptr; });

    // The restart brings gdb, which attaches to both ranks.
    open(folder / "middle.c");
    editor().setCursorPosition(10, 0);
    press("F9");
    press("F5");
    wait_until([this] { return shows("Stopped at middle.c:11 in firing 0 of 'middle'"); });
    press("F10");
    wait_until([this] { return shows("Stepped to middle.c:12 in firing 0 of 'middle'"); });

    press("Shift+F5");
    wait_for_the_end();
    EXPECT_EQ(outcome(), studio::RunSession::Outcome::stopped);
}

} // namespace
} // namespace danbi::test
