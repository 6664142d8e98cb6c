#include "execution/tracked_call.h"

#include "execution/context.h"

#include <algorithm>

extern "C" {

thread_local const danbi::runtime::CallRecord *danbi_current_call = nullptr;

[[gnu::noinline]] void danbi_followed_call_changed()
{
    asm volatile("" ::: "memory"); // The call must stay, and the record must be stored before it.
}

} // extern "C"

namespace danbi::runtime {

void TrackedCall::begin()
{
    for (Kept &kept : kept_)
        kept.window.shown = 0;
    record_.is_followed = 0;
    refresh();
    change_to(CallRecord::State::running);
}

void TrackedCall::change_to(CallRecord::State state)
{
    record_.state = state;
    danbi_current_call = state == CallRecord::State::running ? &record_ : nullptr;
    if (record_.is_followed != 0)
        danbi_followed_call_changed();
}

void TrackedCall::refresh()
{
    windows_.clear();
    for (const Kept &kept : kept_)
        if (kept.window.shown > 0)
            windows_.push_back(kept.window);
    context_.describe_call(record_, windows_);
    record_.windows = windows_.data();
    record_.window_count = windows_.size();
}

void TrackedCall::keep(CallWindow window, std::size_t item_size)
{
    constexpr std::size_t most_bytes = 4096;
    const auto found =
        std::ranges::find(kept_, window.queue, [](const Kept &each) { return each.window.queue; });
    Kept &kept = found == kept_.end() ? kept_.emplace_back() : *found;
    window.use = CallWindow::Use::has_popped;
    window.shown = std::min<std::uint64_t>(window.count, std::max<std::size_t>(most_bytes / item_size, 1));
    window.items = kept.items.assign(window.items, window.shown * item_size).data();
    kept.window = window;
}

} // namespace danbi::runtime
