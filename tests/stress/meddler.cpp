#include "tests/stress/meddler.h"

#include "execution/kernel.h"

namespace danbi::test {

using namespace runtime;

void Meddler::meddle(Engine &engine)
{
    Stepper &stepper = engine.stepper();
    while (const std::optional<PauseState> halt = stepper.poll()) {
        check(engine, *halt);
        go_on(engine);
    }
    if (pauses_left_ > 0 && !stepper.is_settling() && !engine.run().cancelled() && random_() % 2 == 0)
        stepper.pause();
}

void Meddler::check(Engine &engine, const PauseState &halt)
{
    const Stats stats = engine.stats(false);
    for (const QueueStats &queue : stats.queues)
        if (queue.popped > queue.pushed)
            fault = "at a pause, more was popped than pushed at " + queue.to;
    for (const FiringState &firing : halt.firings) {
        for (const OpenWindow &window : firing.windows) {
            const QueueStats &queue = stats.queues[window.queue->index];
            const bool fits =
                window.pops ? window.first >= queue.popped && window.first + window.shown <= queue.pushed
                            : window.first >= queue.pushed;
            if (!fits)
                fault = concat("at a pause, a window of ", firing.kernel->name, " lies outside ", queue.to);
        }
    }
    if (halt.reason == "blocked" && !halt.kernel)
        fault = "a step of any kernel was blocked: " + halt.message;
}

void Meddler::go_on(Engine &engine)
{
    Stepper &stepper = engine.stepper();
    const Run &run = engine.run();
    if (pauses_left_ > 0)
        --pauses_left_;
    if (pauses_left_ == 0)
        return stepper.let_go();
    const auto draw = random_() % 8;
    if (draw < 2 && !run.queues.empty())
        stepper.set(random_breakpoint(run));
    if (draw == 2)
        stepper.remove(random_() % 3);
    if (draw == 0 || draw == 3)
        return stepper.resume();
    const Kernel *kernel = random_() % 2 == 0 ? run.kernels[random_() % run.kernels.size()].get() : nullptr;
    stepper.step(random_() % 2 == 0 ? Stride::operation : Stride::firing, kernel);
}

Breakpoint Meddler::random_breakpoint(const Run &run)
{
    Breakpoint breakpoint{.id = random_() % 3, .kind = static_cast<Breakpoint::Kind>(random_() % 4)};
    if (breakpoint.kind == Breakpoint::Kind::firing) {
        breakpoint.kernel = run.kernels[random_() % run.kernels.size()].get();
        breakpoint.firing = random_() % 40;
    } else {
        breakpoint.queue = &run.queues[random_() % run.queues.size()];
        breakpoint.test = item_test(sizeof(std::int64_t), 0, "u8", "<", "30");
    }
    return breakpoint;
}

} // namespace danbi::test
