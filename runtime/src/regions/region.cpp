#include "regions/region.h"

#include "kernels/block_kernel.h"
#include "scheduling/crew.h"
#include "scheduling/worker.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace danbi::runtime {

namespace {

std::uint64_t scaled(std::uint64_t count, double factor)
{
    return static_cast<std::uint64_t>(std::min(static_cast<double>(count) * factor, 1e18));
}

} // namespace

Region::Region(Run &run, RegionOutline outline) : run_(run), outline_(std::move(outline))
{
    std::unordered_map<const OutputPort *, std::size_t> stream_of;
    for (const auto [index, firings] : outline_.members) {
        auto &kernel = static_cast<BlockKernel &>(*run.kernels[index]);
        Member &member = members_.emplace_back(Member{&kernel, {}, streams_.size(), ports_});
        ports_ += kernel.inputs.size() + kernel.outputs.size();
        for (const InputPort &input : kernel.inputs) {
            const auto found = stream_of.find(input.queue->output);
            member.sources.push_back(found == stream_of.end() ? entry : found->second);
            if (found != stream_of.end())
                streams_[found->second].readers.push_back(&input);
        }
        for (std::size_t i = 0; i < kernel.outputs.size(); ++i) {
            stream_of[&kernel.outputs[i]] = streams_.size();
            streams_.push_back({&kernel.outputs[i], firings * static_cast<double>(kernel.pushes_[i])});
        }
        kernel.region_ = this;
        kernel.is_head_ = std::ranges::count(member.sources, entry) == std::ssize(member.sources);
    }
    for (Stream &stream : streams_) {
        stream.leaves = stream.readers.size() < stream.port->ring.queues.size();
        if (stream.leaves)
            exits_.push_back(&stream);
    }
    assign_buffers();
}

// The one that was given up last is still in the cache.
void Region::assign_buffers()
{
    std::vector<std::size_t> vacant, readers_done(streams_.size());
    for (const Member &member : members_) {
        for (Stream &stream :
             std::span(streams_).subspan(member.first_stream, member.kernel->outputs.size())) {
            if (stream.leaves)
                continue;
            if (vacant.empty())
                vacant.push_back(buffers_++);
            stream.buffer = vacant.back();
            vacant.pop_back();
        }
        for (const std::size_t source : member.sources)
            if (source != entry && !streams_[source].leaves &&
                ++readers_done[source] == streams_[source].readers.size())
                vacant.push_back(streams_[source].buffer);
    }
}

std::uint64_t Region::Stream::oldest_unread() const
{
    std::uint64_t oldest = port->reserved();
    for (const InputPort *reader : readers)
        if (!reader->queue->closed.load())
            oldest = std::min(oldest, reader->reserved());
    return oldest;
}

// Slabs commit in order, so what earlier ones have reserved for reading will be out of the way.
std::uint64_t Region::Stream::room(bool is_stored) const
{
    if (is_stored)
        return port->room();
    const std::uint64_t limit = oldest_unread() + port->least_capacity();
    return limit - std::min(limit, port->reserved());
}

bool Region::makes_slabs() const
{
    return wanted_ > 0 && leader().claimed_ >= resumes_at_ && !run_.gate.engaged() && leader().may_fire();
}

std::optional<std::uint64_t> Region::judge(Waits &waits) const
{
    const BlockKernel &head = leader();
    if (!makes_slabs())
        return std::nullopt;
    const InputPort &input = head.inputs[0];
    const auto [pop, peek] = head.pops_[0];
    std::uint64_t firings = head.firings_in_inputs();
    for (std::size_t i = 0; i < head.outputs.size(); ++i)
        firings = std::min(firings, streams_[i].room(streams_[i].must_be_stored()) / head.pushes_[i]);
    if (firings == 0)
        return std::nullopt;
    if (batches_ > 0) { // a seam would have to wait for them, and one of them may stop at the gate
        waits.push_back({Wait::Kind::fusion, input.queue});
        return 0;
    }
    if (has_too_many_slabs())
        return 0;

    // Beside other slabs, a short one would be mostly seam. Their end is time enough for it.
    const bool has_ended = input.queue->end.load() != never;
    const std::uint64_t least =
        in_flight_.empty() ? pop : std::max<std::uint64_t>(wanted_ / 2 / pop, 1) * pop;
    const std::uint64_t supplied = firings * pop;
    if (supplied < least && !has_ended) {
        const Wait more = input.wait_for(least - pop + peek);
        if (!more.is_over()) {
            waits.push_back(more);
            return 0;
        }
    }
    // Near the end, leave the other workers their share.
    const std::uint64_t share = has_ended ? supplied / (head.unit->crew.size + away_) : supplied;
    std::uint64_t items = std::min({supplied, wanted_, std::max(share, wanted_ / 4)});
    for (const Stream *exit : exits_) {
        const std::uint64_t needed =
            std::min(scaled(std::min(least, supplied), exit->items) + 1, exit->port->least_capacity());
        const std::uint64_t room = exit->port->room();
        if (room < needed) {
            exit->port->wait_for(needed, waits);
            waits.push_back({Wait::Kind::fusion, exit->port->ring.queues[0]});
            return 0;
        }
        items = std::min(items, scaled(room, 1 / exit->items));
    }
    return std::max<std::uint64_t>(items, pop);
}

// Behind one that is slow. Each holds scratch memory for every member.
bool Region::has_too_many_slabs() const
{
    constexpr std::uint64_t spare = 16;
    return slabs_.size() - idle_slabs_.size() >= 2 * (leader().unit->crew.size + places_) + spare;
}

Slab *Region::resumable() const
{
    Slab *oldest = in_flight_.front();
    return oldest && oldest->is_parked ? oldest : nullptr;
}

Task *Region::claim(Worker &worker)
{
    if (Slab *slab = resumable()) {
        slab->is_parked = false;
        return slab;
    }
    for (const Member &member : members_) // slabs may never leave a gap for its finish
        if (member.kernel->is_firing() && !member.kernel->may_fire())
            if (Task *task = member.kernel->claim(worker))
                return task;
    const std::optional<std::uint64_t> items = judge(worker.waits);
    worker.waits.clear();
    constexpr std::uint64_t calls_to_know_a_cost = 10;
    if (!items && run_.started() && batches_ended_ < calls_to_know_a_cost * members_.size())
        return claim_from_laggard(worker);
    return items > 0 ? &reserve(*items, &worker) : nullptr;
}

// So that all costs are known before any queue has filled, which only long seams would empty again.
Task *Region::claim_from_laggard(Worker &worker)
{
    std::vector<std::pair<double, std::size_t>> progress;
    progress.reserve(members_.size());
    for (std::size_t i = 0; i < members_.size(); ++i)
        progress.emplace_back(static_cast<double>(members_[i].kernel->claimed_) / outline_.members[i].firings,
                              i);
    std::ranges::sort(progress);
    for (const auto &[items, member] : progress)
        if (Task *task = members_[member].kernel->claim(worker))
            return task;
    return nullptr;
}

Slab &Region::reserve(std::uint64_t items, const Worker *worker)
{
    if (idle_slabs_.empty())
        idle_slabs_.push_back(&slabs_.emplace_back(*this));
    Slab &slab = *take_idle(idle_slabs_, worker);
    slab.reserve(reserved_++, items, worker);
    in_flight_.join(slab);
    constexpr std::uint64_t forgiven_after = 16;
    if (releases_ > 0 && reserved_ % forgiven_after == 0)
        --releases_;
    return slab;
}

void Region::slab_ends(Slab &slab, Pokes &pokes)
{
    in_flight_.leave(slab);
    idle_slabs_.push_back(&slab);
    committed_.store(committed_.load() + 1);
    weigh(pokes);
}

void Region::batch_ends(const BlockKernel &first, Pokes &pokes)
{
    --batches_;
    ++batches_ended_;
    if (&first == &leader())
        weigh(pokes);
}

void Region::weigh(Pokes &pokes)
{
    nanos_ = 0;
    std::uint64_t trusted = never; // the first firings say little about the rest
    for (std::size_t i = 0; i < members_.size(); ++i) {
        const BlockKernel &kernel = *members_[i].kernel;
        if (kernel.has_ended())
            continue;
        const double firings = outline_.members[i].firings;
        nanos_ += firings * kernel.usual_cost();
        trusted = std::min(trusted, scaled(kernel.cost.most_trusted(), 1 / firings) + 1);
    }
    wanted_ = std::min(outline_.slab_items(nanos_, run_.settings.tuning), trusted);
    if (run_.settings.tuning.shuffles)
        wanted_ = std::min(wanted_, leader().claimed_ / 16 + 1);
    if (wanted_ > fitted_items_)
        fit_queues(pokes);
    wanted_ = std::min(wanted_, fitting_items_);
}

// The queues at the border must hold all slabs in flight, and as many that are ready or done.
void Region::fit_queues(Pokes &pokes)
{
    fitted_items_ = std::max(fitted_items_, wanted_ + wanted_ / 4);
    const std::uint64_t workers = leader().unit->crew.size;
    const std::uint64_t slabs = places_ + workers;
    const std::uint64_t spanned = fitted_items_ + static_cast<std::uint64_t>(outline_.reach);
    leader().inputs[0].mention_request(spanned * slabs / workers, pokes);
    fitting_items_ = never;
    for (const Stream &stream : streams_) {
        stream.port->fit_requests(scaled(spanned, stream.items) + 1, stream.leaves ? 2 * slabs : 1);
        const std::uint64_t held = scaled(stream.port->least_capacity(), 1 / stream.items);
        fitting_items_ = std::min(fitting_items_, held < spanned ? held / 2 : never);
    }
}

void Region::tick()
{
    stands_still_ = std::exchange(reserved_at_tick_, reserved_) == reserved_;
}

// An exit is full, and the graph may need the room in the queues inside.
bool Region::stop_holding_back(bool all_workers_rest)
{
    Waits unheeded;
    if (!in_flight_.empty() || batches_ > 0 || judge(unheeded) != 0 ||
        !(all_workers_rest || std::exchange(stands_still_, false)))
        return false;
    constexpr std::uint64_t for_ever = 20;
    resumes_at_ = ++releases_ < for_ever ? leader().claimed_ + (wanted_ << releases_) : never;
    return true;
}

bool Region::is_worth_spreading() const
{
    return makes_slabs() && nanos_ >= run_.settings.tuning.spread_above * outline_.border_bytes;
}

Outing *Region::slab_for_other_rank(std::uint64_t places, Pokes &pokes)
{
    if (places > places_) {
        places_ = places;
        fit_queues(pokes);
    }
    Waits unheeded;
    const std::uint64_t items = judge(unheeded).value_or(0);
    if (items == 0 || items < wanted_ / 2)
        return nullptr;
    Slab &slab = reserve(items, nullptr);
    slab.write_script();
    ++away_;
    pokes.add(leader()); // what it waits for has changed
    return &slab;
}

} // namespace danbi::runtime
