#include "base/core_watch.h"

#include "base/descriptor.h"
#include "base/text.h"

#include <pthread.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

namespace danbi::runtime {

namespace {

constexpr Nanos usual_look_period = 200 * microsecond, close_look_period = 20 * microsecond;
constexpr Nanos worth_explaining = 400 * microsecond;

// Returns how long a task has waited for a core in all, which is the second number of its schedstat. Where
// the system does not say, all time off the core counts as sleep.
Nanos wait_for_core(std::string_view folder, pid_t task)
{
    std::array<char, 80> text{};
    const Descriptor file(open(concat(folder, task, "/schedstat").c_str(), O_RDONLY | O_CLOEXEC));
    char *const end = text.data() + std::max<ssize_t>(read(file.get(), text.data(), text.size()), 0);
    const char *const blank = std::find(text.data(), end, ' ');
    Nanos waited = 0;
    if (blank != end)
        std::from_chars(blank + 1, end, waited);
    return waited;
}

Nanos wait_of_thread(pid_t thread)
{
    return wait_for_core("/proc/self/task/", thread);
}

ProcessWatch::Times times_of_process(pid_t process)
{
    clockid_t clock{};
    return {clock_getcpuclockid(process, &clock) == 0 ? read_clock(clock) : 0,
            wait_for_core("/proc/", process)};
}

} // namespace

void CoreWatch::start()
{
    pthread_getcpuclockid(pthread_self(), &cpu_clock_);
    thread_.store(gettid());
    Nanos clock = 0;
    take_time_off(clock);
    take_wait(clock);
    take_sleeps();
}

// The system often takes the core away just as it answers, so the time of day is read afterwards.
Nanos CoreWatch::take_time_off(Nanos &clock)
{
    const Nanos cpu = thread_time();
    looked_at_ = clock = now();
    due_at_ = clock + (clock < looks_closely_until_ ? close_look_period : usual_look_period);
    rested_ = 0;
    return std::max<Nanos>(clock - cpu - off_core_.exchange(clock - cpu, std::memory_order_relaxed), 0);
}

Nanos CoreWatch::take_wait(Nanos clock)
{
    unexplained_ = 0;
    explained_at_ = clock;
    const Nanos waited = wait_of_thread(thread_.load());
    return waited > 0 ? waited - waited_.exchange(waited, std::memory_order_relaxed) : 0;
}

// Tells whether the thread may have slept since the last call. A system that counts no switches does not say.
bool CoreWatch::take_sleeps()
{
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    return std::exchange(sleeps_, usage.ru_nvcsw) != usage.ru_nvcsw || usage.ru_nvcsw + usage.ru_nivcsw == 0;
}

OffCore CoreWatch::look(Nanos begin, Nanos &end)
{
    const Nanos last_look = looked_at_, off = take_time_off(end), length = end - begin;
    // Short stretches that sleep, as a round trip to another process does, each need a look of their own.
    if (length < usual_look_period && off > (end - last_look) / 4) {
        looks_closely_until_ = end + 2 * millisecond;
        due_at_ = end + close_look_period;
    }
    OffCore found{std::min(off, length)};
    unexplained_ += found.time;
    if (const Nanos missing = unexplained_; missing >= worth_explaining) {
        // A thread that has not slept was kept from its core, even if a hypervisor did so, which schedstat
        // misses.
        const bool has_slept = take_sleeps();
        const Nanos waited = take_wait(end);
        found.waited = has_slept ? std::min(waited, missing) : missing;
        if (found.waited < missing / 2)
            slept_at_ = end;
    }
    return found;
}

// A thread that is woken waits for a core too. That could be taken for a wait within the next call that
// sleeps, so a thread with such calls reads it off after every rest that is long enough to matter.
void CoreWatch::forget_rest(Nanos &end)
{
    if (take_time_off(end) < worth_explaining)
        return;
    take_sleeps();
    if (end - slept_at_ < second || end - explained_at_ > 250 * millisecond)
        take_wait(end);
}

OffCore CoreWatch::so_far(Nanos begin, Nanos time) const
{
    const pid_t thread = thread_.load();
    if (thread == 0 || time - begin < worth_explaining)
        return {};
    const Nanos off = std::clamp<Nanos>(time - read_clock(cpu_clock_) - off_core_.load(), 0, time - begin);
    return {off,
            off < worth_explaining ? 0 : std::clamp<Nanos>(wait_of_thread(thread) - waited_.load(), 0, off)};
}

void ProcessWatch::start(pid_t process)
{
    at_start_ = times_of_process(process);
    process_.store(process);
}

void ProcessWatch::stop()
{
    const Times last = so_far();
    cpu_.store(last.cpu);
    waited_.store(last.waited);
    process_.store(0);
}

ProcessWatch::Times ProcessWatch::so_far() const
{
    const pid_t process = process_.load();
    if (process == 0)
        return {cpu_.load(), waited_.load()};
    const Times present = times_of_process(process);
    return {std::max(present.cpu - at_start_.cpu, cpu_.load()),
            std::max(present.waited - at_start_.waited, waited_.load())};
}

} // namespace danbi::runtime
