#include "observe/probe.h"

#include "execution/kernel.h"

#include <algorithm>

namespace danbi::runtime {

Capture items_in(const Queue &queue, std::uint64_t first, std::uint64_t count)
{
    constexpr std::uint64_t most_bytes = 1 << 20;
    const Ring &ring = *queue.ring;
    const LockGuard hold(queue.writer->unit->lock);
    const std::uint64_t pushed = ring.written.load() - queue.start;
    // What a reader has left behind may have been overwritten since.
    const std::uint64_t popped = queue.closed.load() ? pushed : queue.read.load() - queue.start;
    Capture found{std::clamp(first, popped, pushed)};
    const std::uint64_t wanted_end = first + std::min(count, never - first);
    const std::uint64_t end = std::min({pushed, wanted_end, found.first + most_bytes / ring.item_size});
    for (std::uint64_t item = found.first; item < end; ++item)
        found.bytes.append(item < queue.initial_count() ? queue.initial.data() + item * ring.item_size
                                                        : ring.readable(queue.start + item),
                           ring.item_size);
    return found;
}

void check_probe(const Queue &queue, std::uint64_t count)
{
    if (queue.writer->is_proxy() && queue.reader->is_proxy())
        throw Error(exit_invalid, "the items of ", queue.name(), " ",
                    queue.writer->run.settings.part->why_not_probed());
    if (const std::uint64_t most = most_probed_bytes / queue.ring->item_size; count == 0 || count > most)
        throw Error(exit_invalid, "a probe on ", queue.name(), " takes from 1 to ", most, " items");
}

Probe::Probe(const Queue &queue, std::uint64_t count, std::uint64_t align)
    : queue_(queue), item_size_(queue.ring->item_size), bytes_(count * item_size_), align_(align)
{
    check_probe(queue, count);
    {
        const LockGuard hold(queue.writer->unit->lock);
        queue.output->add(*this);
    }
    queue.writer->schedule(); // The writer may be holding back in order to fuse.
}

Probe::~Probe()
{
    const LockGuard hold(queue_.writer->unit->lock);
    queue_.output->remove(*this);
}

void Probe::see(std::uint64_t position, const char *items, std::uint64_t count)
{
    if (!wants_items())
        return;
    const std::uint64_t first = position - queue_.start;
    std::uint64_t skipped = 0;
    if (align_ == 0)
        skipped = count - std::min(count, bytes_ / item_size_);
    if (capture_.bytes.empty() || capture_.first + capture_.bytes.size() / item_size_ != first + skipped) {
        if (align_ > 0)
            skipped = std::min(count, (align_ - first % align_) % align_);
        capture_.first = first + skipped;
        capture_.bytes.clear();
    }
    const std::size_t fresh = (count - skipped) * item_size_;
    // Old items are dropped only now and then, so that each item is moved once.
    if (align_ == 0 && capture_.bytes.size() >= 2 * bytes_) {
        capture_.first += (capture_.bytes.size() - bytes_) / item_size_;
        capture_.bytes.erase(0, capture_.bytes.size() - bytes_);
    }
    capture_.bytes.append(items + skipped * item_size_,
                          align_ == 0 ? fresh : std::min(fresh, bytes_ - capture_.bytes.size()));
}

std::optional<Capture> Probe::take()
{
    Capture taken;
    {
        const LockGuard hold(queue_.writer->unit->lock);
        const bool has_ended = queue_.end.load() != never;
        if (capture_.bytes.empty() || (align_ != 0 && !is_whole() && !has_ended))
            return std::nullopt;
        taken = std::exchange(capture_, {});
    }
    queue_.writer->schedule();
    const std::size_t excess = taken.bytes.size() - std::min(taken.bytes.size(), bytes_);
    taken.first += excess / item_size_;
    taken.bytes.erase(0, excess);
    return taken;
}

} // namespace danbi::runtime
