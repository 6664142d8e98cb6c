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

Offloader::Offloader(Run &run, Messenger &messenger, ChangeNews &change_news, WakeList &wakes)
    : run_(run), messenger_(messenger), change_news_(change_news), wakes_(wakes), peers_(messenger.ranks())
{
    for (const auto &kernel : run.kernels) {
        may_help_ = may_help_ || (kernel->offloads && kernel->is_proxy());
        if (kernel->offloads && !kernel->is_proxy())
            offloadable_.push_back(static_cast<BlockKernel *>(kernel.get()));
    }
}

bool Offloader::send(const WorkerPool *idle, Nanos clock)
{
    if (!run_.started() || run_.done())
        return false;
    if (may_help_)
        advertise_slots(idle, clock);
    const bool has_sent = send_results();
    return send_batches(idle, clock) || has_sent;
}

bool Offloader::has_work_of_its_own() const
{
    WorkerPool &pool = *run_.pools.front();
    for (const Unit *unit = pool.first_scheduled(0); unit; unit = pool.first_scheduled(unit->index + 1))
        if (!unit->kernels.front()->is_proxy())
            return true;
    return false;
}

// Only a rank with idle workers offers slots, since two busy ones would trade batches at a loss. The offer
// changes only once that has lasted a while.
void Offloader::advertise_slots(const WorkerPool *idle, Nanos clock)
{
    const WorkerPool &pool = *run_.pools.front();
    const bool has_incoming = spare_incoming_.size() < incoming_.size();
    const bool wants_batches =
        idle == &pool || pool.has_idle_worker() || (has_incoming && !has_work_of_its_own());
    if (wants_batches == wants_batches_)
        unchanged_at_ = clock;
    if (wants_batches == wants_batches_ ||
        clock - unchanged_at_ < run_.settings.tuning.offload_slice / (wants_batches ? 2 : 1))
        return;
    wants_batches_ = wants_batches;
    unchanged_at_ = clock;
    // Each worker gets one batch in hand and one ready, and one more is on its way.
    messenger_.broadcast(Tag::slots, wants_batches ? 2 * pool.size + 1 : std::size_t{0});
}

bool Offloader::send_batches(const WorkerPool *idle, Nanos clock)
{
    const auto room = [](const Peer &peer) { return peer.slots - std::min(peer.slots, peer.batches); };
    const auto roomiest = [&] { return std::ranges::max_element(peers_, {}, room); };
    if (offloadable_.empty() || room(*roomiest()) == 0)
        return false;
    if (clock - costs_checked_at_ >= run_.settings.tuning.offload_slice) {
        costs_checked_at_ = clock;
        heavy_.clear();
        for (BlockKernel *kernel : offloadable_)
            if (kernel->is_settled())
                if (const LockGuard hold(kernel->unit->lock); kernel->group->is_worth_offloading(*kernel))
                    heavy_.push_back(kernel);
    }

    std::uint64_t slots = 0;
    for (const Peer &peer : peers_)
        slots += peer.slots;
    const std::uint64_t sent_before = batches_sent_;
    // The kernels take turns, until none has a batch or no rank has a free slot.
    for (std::size_t refusals = 0, next = batches_sent_; refusals < heavy_.size() && room(*roomiest()) > 0;
         ++next) {
        BlockKernel &kernel = *heavy_[next % heavy_.size()];
        Batch *batch = nullptr;
        if (const WorkerPool &pool = kernel.unit->pool; &pool != idle && !pool.has_idle_worker()) {
            const LockGuard hold(kernel.unit->lock);
            batch = kernel.group->reserve_for_offloading(kernel, slots, wakes_);
        }
        refusals = batch ? 0 : refusals + 1;
        if (batch)
            send_batch(*batch, static_cast<std::size_t>(roomiest() - peers_.begin()));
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
    change_news_.send(); // A kernel may have met a change since the round began, and this batch with it.
    ++peers_[rank].batches;
    offloaded_[batches_sent_] = &batch;
    ScriptRun &calls = batch.offloaded_calls();
    messenger_.message_to(rank)(Tag::batch, batches_sent_++, calls.script, sizes(calls.inputs),
                                sizes(calls.outputs));
    for (const std::span<char> window : calls.inputs)
        messenger_.send_payload(rank, window);
}

void Offloader::read(Tag tag, std::size_t from, MessageReader &message)
{
    if (tag == Tag::slots)
        message(peers_[from].slots);
    else if (tag == Tag::batch)
        receive_batch(from, message);
    else
        receive_result(from, message);
}

void Offloader::receive_result(std::size_t from, MessageReader &message)
{
    Batch &batch = *offloaded_.extract(message.next<std::uint64_t>()).mapped();
    const auto made = message.next<std::vector<Script::Call>>();
    --peers_[from].batches;
    const Messenger::Done commit = [this, &batch, made] {
        const LockGuard hold(run_.kernels[made.front().kernel]->unit->lock);
        batch.take_results(made, wakes_);
    };
    const Areas &outputs = batch.offloaded_calls().outputs;
    for (const std::span<char> &window : outputs)
        messenger_.receive_payload(from, window, &window == &outputs.back() ? commit : nullptr);
}

void Offloader::receive_batch(std::size_t from, MessageReader &message)
{
    if (spare_incoming_.empty()) {
        Incoming &added = incoming_.emplace_back(run_);
        added.batch.when_done = [this, &added] {
            const LockGuard hold(done_lock_);
            done_.push_back(&added);
        };
        spare_incoming_.push_back(&added);
    }
    Incoming &incoming = *spare_incoming_.back();
    spare_incoming_.pop_back();
    incoming.home = from;
    incoming.batch.calls.clear();
    std::vector<std::uint64_t> input_bytes, output_bytes;
    message(incoming.number, incoming.batch.calls.script, input_bytes, output_bytes);
    ProxyKernel &kernel = incoming.batch.prepare(input_bytes, output_bytes);

    const Messenger::Done admit = [this, &kernel, &incoming] { kernel.receive(incoming.batch, wakes_); };
    for (const std::span<char> &window : incoming.batch.calls.inputs)
        messenger_.receive_payload(from, window,
                                   &window == &incoming.batch.calls.inputs.back() ? admit : nullptr);
    if (incoming.batch.calls.inputs.empty())
        admit();
}

bool Offloader::send_results()
{
    std::vector<Incoming *> done;
    if (spare_incoming_.size() < incoming_.size()) {
        const LockGuard hold(done_lock_);
        done.swap(done_);
    }
    for (Incoming *incoming : done) {
        messenger_.message_to(incoming->home)(Tag::result, incoming->number,
                                              incoming->batch.calls.script.calls);
        const Messenger::Done release = [this, incoming] { spare_incoming_.push_back(incoming); };
        for (const std::span<char> &window : incoming->batch.calls.outputs)
            messenger_.send_payload(incoming->home, window,
                                    &window == &incoming->batch.calls.outputs.back() ? release : nullptr);
    }
    return !done.empty();
}

} // namespace danbi::runtime
