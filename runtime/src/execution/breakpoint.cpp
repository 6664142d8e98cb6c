#include "execution/breakpoint.h"

#include "execution/kernel.h"

#include <algorithm>

namespace danbi::runtime {

std::optional<std::string> Breakpoint::check(const Kernel &committer)
{
    const bool watches_reader = kind == Kind::empty;
    if (!queue || &committer != (watches_reader ? queue->reader : queue->writer) || queue->closed.load())
        return std::nullopt;
    const std::uint64_t position = watches_reader ? queue->read.load() : queue->ring->written.load();
    const std::uint64_t before = std::exchange(seen, position);
    if (position == before)
        return std::nullopt;

    if (kind == Kind::empty &&
        queue->fill() + queue->input->zeros_ahead() < committer.run.shape.queues[queue->index].peek)
        return concat(queue->name(), queue->fill() == 0 ? " is empty" : " has too few items for a firing");
    if (kind == Kind::full &&
        queue->fill() + committer.run.shape.queues[queue->index].push > queue->capacity.load())
        return concat(queue->name(), " is full, with ", counted(queue->fill(), "item"));
    if (kind == Kind::item)
        for (std::uint64_t item = std::max({before, queue->read.load(), queue->output->first_stored()});
             item < position; ++item)
            if (test(queue->ring->readable(item))) {
                met_by = item - queue->start;
                return concat("item ", met_by, " of ", queue->name(), " meets the condition");
            }
    return std::nullopt;
}

} // namespace danbi::runtime
