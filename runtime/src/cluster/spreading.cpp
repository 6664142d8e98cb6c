#include "cluster/spreading.h"

#include "kernels/remote_kernel.h"
#include "scheduling/crew.h"
#include "scheduling/pokes.h"

#include <algorithm>

namespace danbi::runtime {

void fields_of(auto &letter, Script &script)
{
    letter(script.calls, script.windows, script.copies, script.scratch_bytes);
}

Spreading::Spreading(Run &run, Post &post, Pokes &pokes)
    : run_(run), post_(post), pokes_(pokes), helpers_(post.ranks())
{
    for (const auto &kernel : run.kernels) {
        may_help_ = may_help_ || (kernel->spreads && kernel->is_remote());
        if (kernel->spreads && !kernel->is_remote())
            spreadable_.push_back(static_cast<BlockKernel *>(kernel.get()));
    }
}

bool Spreading::send(const Crew *idle, Nanos clock)
{
    if (!run_.started() || run_.done())
        return false;
    if (may_help_)
        tell_of_appetite(idle, clock);
    const bool has_sent = send_results();
    return send_batches(idle, clock) || has_sent;
}

bool Spreading::has_work_of_its_own() const
{
    Crew &crew = *run_.crews.front();
    for (const Unit *unit = crew.first_announced(0); unit; unit = crew.first_announced(unit->index + 1))
        if (!unit->kernels.front()->is_remote())
            return true;
    return false;
}

// Two ranks that are both busy would only trade batches, at a loss. A passing state changes nothing.
void Spreading::tell_of_appetite(const Crew *idle, Nanos clock)
{
    const Crew &crew = *run_.crews.front();
    const bool has_guests = spare_guests_.size() < guests_.size();
    const bool is_hungry = idle == &crew || crew.has_idle_worker() || (has_guests && !has_work_of_its_own());
    if (is_hungry == is_hungry_)
        unchanged_at_ = clock;
    if (is_hungry == is_hungry_ ||
        clock - unchanged_at_ < run_.settings.tuning.spread_slice / (is_hungry ? 2 : 1))
        return;
    is_hungry_ = is_hungry;
    unchanged_at_ = clock;
    // For each worker one in hand and one ready, and one more on its way.
    post_.tell_all(Note::appetite, is_hungry ? 2 * crew.size + 1 : std::size_t{0});
}

bool Spreading::send_batches(const Crew *idle, Nanos clock)
{
    const auto room = [](const Helper &helper) {
        return helper.appetite - std::min(helper.appetite, helper.batches);
    };
    const auto roomiest = [&] { return std::ranges::max_element(helpers_, {}, room); };
    if (spreadable_.empty() || room(*roomiest()) == 0)
        return false;
    if (clock - weighed_at_ >= run_.settings.tuning.spread_slice) {
        weighed_at_ = clock;
        heavy_.clear();
        for (BlockKernel *kernel : spreadable_)
            if (const Hold hold(kernel->unit->lock); kernel->is_worth_spreading())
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
        Outing *batch = nullptr;
        if (const Crew &crew = kernel.unit->crew; &crew != idle && !crew.has_idle_worker()) {
            const Hold hold(kernel.unit->lock);
            batch = kernel.outing(places, pokes_);
        }
        refusals = batch ? 0 : refusals + 1;
        if (batch)
            send_batch(*batch, static_cast<std::size_t>(roomiest() - helpers_.begin()));
    }
    return batches_sent_ > sent_before;
}

void Spreading::send_batch(Outing &outing, std::size_t rank)
{
    const auto sizes = [](const Areas &areas) {
        std::vector<std::uint64_t> bytes(areas.size());
        std::ranges::transform(areas, bytes.begin(), &std::span<char>::size);
        return bytes;
    };
    ++helpers_[rank].batches;
    away_[batches_sent_] = &outing;
    post_.letter_to(rank)(Note::batch, batches_sent_++, outing.script, sizes(outing.inputs),
                          sizes(outing.outputs));
    for (const std::span<char> window : outing.inputs)
        post_.send_parcel(rank, window);
}

void Spreading::read(Note note, std::size_t from, LetterReader &letter)
{
    if (note == Note::appetite)
        letter(helpers_[from].appetite);
    else if (note == Note::batch)
        take_guest(from, letter);
    else
        take_result(from, letter);
}

void Spreading::take_result(std::size_t from, LetterReader &letter)
{
    Outing &batch = *away_.extract(letter.next<std::uint64_t>()).mapped();
    const auto made = letter.next<std::vector<StageCall>>();
    --helpers_[from].batches;
    const Post::Done commit = [this, &batch, made] {
        const Hold hold(run_.kernels[made.front().kernel]->unit->lock);
        batch.come_home(made, pokes_);
    };
    for (const std::span<char> &window : batch.outputs)
        post_.receive_parcel(from, window, &window == &batch.outputs.back() ? commit : nullptr);
}

void Spreading::take_guest(std::size_t from, LetterReader &letter)
{
    if (spare_guests_.empty()) {
        Guest &added = guests_.emplace_back(run_);
        added.batch.when_done = [this, &added] {
            const Hold hold(done_lock_);
            done_.push_back(&added);
        };
        spare_guests_.push_back(&added);
    }
    Guest &guest = *spare_guests_.back();
    spare_guests_.pop_back();
    guest.home = from;
    std::vector<std::uint64_t> input_bytes, output_bytes;
    letter(guest.number, guest.batch.script, input_bytes, output_bytes);
    RemoteKernel &kernel = guest.batch.prepare(input_bytes, output_bytes);

    const Post::Done admit = [this, &kernel, &guest] { kernel.receive(guest.batch, pokes_); };
    for (const std::span<char> &window : guest.batch.inputs)
        post_.receive_parcel(from, window, &window == &guest.batch.inputs.back() ? admit : nullptr);
    if (guest.batch.inputs.empty())
        admit();
}

bool Spreading::send_results()
{
    std::vector<Guest *> done;
    if (spare_guests_.size() < guests_.size()) {
        const Hold hold(done_lock_);
        done.swap(done_);
    }
    for (Guest *guest : done) {
        post_.letter_to(guest->home)(Note::result, guest->number, guest->batch.script.calls);
        const Post::Done release = [this, guest] { spare_guests_.push_back(guest); };
        for (const std::span<char> &window : guest->batch.outputs)
            post_.send_parcel(guest->home, window,
                              &window == &guest->batch.outputs.back() ? release : nullptr);
    }
    return !done.empty();
}

} // namespace danbi::runtime
