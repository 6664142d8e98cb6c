#include "cluster/offloader.h"

#include "cluster/proxy_kernel.h"
#include "execution/wake_list.h"
#include "execution/worker_pool.h"

#include <algorithm>

namespace danbi::runtime {

void fields_of(auto &message, Script &script)
{
    message(script.calls, script.windows, script.copies, script.buffers, script.buffer_bytes,
            script.tile_bytes);
}

Offloader::Offloader(Run &run, Messenger &post, WakeList &wakes)
    : run_(run), messenger_(post), wakes_(wakes), helpers_(post.ranks())
{
    for (const auto &kernel : run.kernels) {
        may_help_ = may_help_ || (kernel->offloads && kernel->is_proxy());
        if (kernel->offloads && !kernel->is_proxy())
            spreadable_.push_back(static_cast<BlockKernel *>(kernel.get()));
    }
}

bool Offloader::send(const WorkerPool *idle, Nanos clock)
{
    if (!run_.started() || run_.done())
        return false;
    if (may_help_)
        tell_of_appetite(idle, clock);
    const bool has_sent = send_results();
    return send_batches(idle, clock) || has_sent;
}

bool Offloader::has_work_of_its_own() const
{
    WorkerPool &pool = *run_.pools.front();
    for (const Unit *unit = pool.first_announced(0); unit; unit = pool.first_announced(unit->index + 1))
        if (!unit->kernels.front()->is_proxy())
            return true;
    return false;
}

// Two ranks that are both busy would only trade batches, at a loss. A passing state changes nothing.
void Offloader::tell_of_appetite(const WorkerPool *idle, Nanos clock)
{
    const WorkerPool &pool = *run_.pools.front();
    const bool has_guests = spare_guests_.size() < guests_.size();
    const bool is_hungry = idle == &pool || pool.has_idle_worker() || (has_guests && !has_work_of_its_own());
    if (is_hungry == is_hungry_)
        unchanged_at_ = clock;
    if (is_hungry == is_hungry_ ||
        clock - unchanged_at_ < run_.settings.tuning.offload_slice / (is_hungry ? 2 : 1))
        return;
    is_hungry_ = is_hungry;
    unchanged_at_ = clock;
    // For each worker one in hand and one ready, and one more on its way.
    messenger_.tell_all(Note::appetite, is_hungry ? 2 * pool.size + 1 : std::size_t{0});
}

bool Offloader::send_batches(const WorkerPool *idle, Nanos clock)
{
    const auto room = [](const Helper &helper) {
        return helper.appetite - std::min(helper.appetite, helper.batches);
    };
    const auto roomiest = [&] { return std::ranges::max_element(helpers_, {}, room); };
    if (spreadable_.empty() || room(*roomiest()) == 0)
        return false;
    if (clock - weighed_at_ >= run_.settings.tuning.offload_slice) {
        weighed_at_ = clock;
        heavy_.clear();
        for (BlockKernel *kernel : spreadable_)
            if (const LockGuard hold(kernel->unit->lock); kernel->group->is_worth_offloading(*kernel))
                heavy_.push_back(kernel);
    }

    std::uint64_t places = 0;
    for (const Helper &helper : helpers_)
        places += helper.appetite;
    const std::uint64_t sent_before = batches_sent_;
    // In turn, until no kernel has a batch or no rank has room.
    for (std::size_t refusals = 0, next = batches_sent_; refusals < heavy_.size() && room(*roomiest()) > 0;
         ++next) {
        BlockKernel &kernel = *heavy_[next % heavy_.size()];
        Batch *batch = nullptr;
        if (const WorkerPool &pool = kernel.unit->pool; &pool != idle && !pool.has_idle_worker()) {
            const LockGuard hold(kernel.unit->lock);
            batch = kernel.group->reserve_for_offloading(kernel, places, wakes_);
        }
        refusals = batch ? 0 : refusals + 1;
        if (batch)
            send_batch(*batch, static_cast<std::size_t>(roomiest() - helpers_.begin()));
    }
    return batches_sent_ > sent_before;
}

void Offloader::send_batch(Batch &batch, std::size_t rank)
{
    const auto sizes = [](const Areas &areas) {
        std::vector<std::uint64_t> bytes(areas.size());
        std::ranges::transform(areas, bytes.begin(), &std::span<char>::size);
        return bytes;
    };
    ++helpers_[rank].batches;
    away_[batches_sent_] = &batch;
    ScriptRun &calls = batch.offloaded_calls();
    messenger_.message_to(rank)(Note::batch, batches_sent_++, calls.script, sizes(calls.inputs),
                                sizes(calls.outputs));
    for (const std::span<char> window : calls.inputs)
        messenger_.send_payload(rank, window);
}

void Offloader::read(Note note, std::size_t from, MessageReader &message)
{
    if (note == Note::appetite)
        message(helpers_[from].appetite);
    else if (note == Note::batch)
        take_guest(from, message);
    else
        take_result(from, message);
}

void Offloader::take_result(std::size_t from, MessageReader &message)
{
    Batch &batch = *away_.extract(message.next<std::uint64_t>()).mapped();
    const auto made = message.next<std::vector<Script::Call>>();
    --helpers_[from].batches;
    const Messenger::Done commit = [this, &batch, made] {
        const LockGuard hold(run_.kernels[made.front().kernel]->unit->lock);
        batch.take_results(made, wakes_);
    };
    const Areas &outputs = batch.offloaded_calls().outputs;
    for (const std::span<char> &window : outputs)
        messenger_.receive_payload(from, window, &window == &outputs.back() ? commit : nullptr);
}

void Offloader::take_guest(std::size_t from, MessageReader &message)
{
    if (spare_guests_.empty()) {
        Guest &added = guests_.emplace_back(run_);
        added.batch.when_done = [this, &added] {
            const LockGuard hold(done_lock_);
            done_.push_back(&added);
        };
        spare_guests_.push_back(&added);
    }
    Guest &guest = *spare_guests_.back();
    spare_guests_.pop_back();
    guest.home = from;
    guest.batch.calls.clear();
    std::vector<std::uint64_t> input_bytes, output_bytes;
    message(guest.number, guest.batch.calls.script, input_bytes, output_bytes);
    ProxyKernel &kernel = guest.batch.prepare(input_bytes, output_bytes);

    const Messenger::Done admit = [this, &kernel, &guest] { kernel.receive(guest.batch, wakes_); };
    for (const std::span<char> &window : guest.batch.calls.inputs)
        messenger_.receive_payload(from, window,
                                   &window == &guest.batch.calls.inputs.back() ? admit : nullptr);
    if (guest.batch.calls.inputs.empty())
        admit();
}

bool Offloader::send_results()
{
    std::vector<Guest *> done;
    if (spare_guests_.size() < guests_.size()) {
        const LockGuard hold(done_lock_);
        done.swap(done_);
    }
    for (Guest *guest : done) {
        messenger_.message_to(guest->home)(Note::result, guest->number, guest->batch.calls.script.calls);
        const Messenger::Done release = [this, guest] { spare_guests_.push_back(guest); };
        for (const std::span<char> &window : guest->batch.calls.outputs)
            messenger_.send_payload(guest->home, window,
                                    &window == &guest->batch.calls.outputs.back() ? release : nullptr);
    }
    return !done.empty();
}

} // namespace danbi::runtime
