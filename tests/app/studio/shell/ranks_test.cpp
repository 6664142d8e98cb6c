// A run on several ranks, from the run options to the overlay.
#include "tests/app/studio/shell/studio_test.h"

#include "app/studio/canvas/live/units.h"

#include <QDialog>

namespace danbi::test {
namespace {

using RunningOnRanks = StudioTest;

TEST_F(RunningOnRanks, TheOverlayShowsRanksAndTheTrafficBetweenThem)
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

    press("Shift+F5");
    wait_for_the_end();
    EXPECT_EQ(outcome(), studio::RunSession::Outcome::stopped);
}

} // namespace
} // namespace danbi::test
