#include "cluster/cut_queues.h"

#include "base/system_limits.h"
#include "execution/wake_list.h"

#include <algorithm>

namespace danbi::runtime {

CutQueues::CutQueues(Run &run, Messenger &messenger, WakeList &wakes)
    : run_(run),
      messenger_(messenger),
      wakes_(wakes),
      outlet_of_(run.queues.size()),
      last_sent_(run.queues.size()),
      receiving_(run.kernels.size())
{
    std::map<std::pair<const OutputPort *, std::size_t>, Outlet *> outlets;
    for (Queue &queue : run.queues) {
        last_sent_[queue.index].read = queue.start;
        if (queue.writer->is_proxy() && !queue.reader->is_proxy())
            inlets_.push_back(&queue);
        if (queue.writer->is_proxy() || !queue.reader->is_proxy())
            continue;
        Outlet *&outlet = outlets[{queue.output, rank_of(*queue.reader)}];
        if (!outlet)
            outlet =
                &outlets_.emplace_back(Outlet{queue.output, rank_of(*queue.reader), queue.ring->origin()});
        outlet->queues.push_back(&queue);
        outlet_of_[queue.index] = outlet;
    }
}

bool CutQueues::send()
{
    bool any = false;
    for (Outlet &outlet : outlets_)
        any = (!outlet.queues.empty() && send_items(outlet)) || any;
    for (const Queue *queue : inlets_) {
        Sent &sent = last_sent_[queue->index];
        const std::uint64_t read = queue->read.load(), request = queue->largest_request.load();
        const std::uint64_t most = queue->ring->most_slots();
        if (read == sent.read && request == sent.request && most == sent.most)
            continue;
        sent = {.read = read, .request = request, .most = most};
        messenger_.message_to(rank_of(*queue->writer))(Tag::credit, queue->index, read, request, most);
        any = true;
    }
    return any;
}

bool CutQueues::send_items(Outlet &outlet)
{
    const Ring &ring = outlet.output->ring;
    Message &message = messenger_.message_to(outlet.rank);
    // `written` is loaded before the capacities, so that those are enough for these items.
    const std::uint64_t written = ring.written.load();
    for (const Queue *queue : outlet.queues)
        if (const std::uint64_t capacity = queue->full_capacity.load();
            std::exchange(last_sent_[queue->index].capacity, capacity) != capacity)
            message(Tag::capacity, queue->index, capacity);

    const bool has_items = outlet.sent < written;
    const std::uint64_t most =
        std::max<std::uint64_t>(run_.settings.tuning.transfer_bytes / ring.item_size, 1);
    while (outlet.sent < written) {
        const std::uint64_t count = std::min(written - outlet.sent, most);
        message(Tag::items, outlet.queues.front()->index, count);
        ++outlet.transfers;
        messenger_.send_payload(outlet.rank, {ring.readable(outlet.sent), count * ring.item_size},
                                [&outlet] { --outlet.transfers; });
        outlet.sent += count;
    }
    return has_items;
}

void CutQueues::read(Tag tag, std::size_t from, MessageReader &message)
{
    Queue &queue = run_.queues[message.next<std::size_t>()];
    const auto number = message.next<std::uint64_t>();
    if (tag == Tag::items) {
        receive_items(from, queue, number);
    } else if (tag == Tag::capacity) {
        set_capacity(queue, number);
    } else {
        const auto request = message.next<std::uint64_t>();
        queue.most_at_reader.store(message.next<std::uint64_t>());
        take_credit(queue, number, request);
    }
}

void CutQueues::receive_items(std::size_t from, const Queue &queue, std::uint64_t count)
{
    Kernel &writer = *queue.writer;
    OutputPort &output = *queue.output;
    const std::size_t bytes = count * output.item_size;
    const auto reservation = std::make_shared<Reservation>();
    char *window = nullptr;
    if (!run_.cancelled()) {
        const LockGuard hold(writer.unit->lock);
        if (!output.discards() && output.room() >= count)
            window = output.reserve(*reservation, count);
        assert(window || output.discards() || run_.cancelled());
    }
    ++receiving_[writer.index];
    messenger_.receive_payload(from, {window ? window : reservation->stitched.at_least(bytes), bytes},
                               [this, &writer, &output, reservation] {
                                   --receiving_[writer.index];
                                   const LockGuard hold(writer.unit->lock);
                                   if (reservation->is_listed())
                                       output.commit(*reservation, reservation->count, wakes_);
                               });
}

void CutQueues::set_capacity(Queue &queue, std::uint64_t capacity)
{
    const LockGuard hold(queue.writer->unit->lock);
    if (queue.closed.load() || queue.output->grow(queue, capacity))
        return;
    const std::string cause = capacity <= queue.ring->most_slots()
                                  ? concat(" on rank ", RankPart::of(run_).rank, ": ", limit_reached())
                                  : concat(" within rank ", RankPart::of(run_).rank, "'s memory limit of ",
                                           byte_size(run_.budget.limit()), "; raise --memory-limit");
    run_.end_with(exit_stuck, {Event::Kind::deadlock, "",
                               concat("the queue ", queue.name(), " cannot have its capacity of ",
                                      counted(capacity, "item"), cause)});
}

void CutQueues::take_credit(Queue &queue, std::uint64_t read, std::uint64_t request)
{
    const LockGuard hold(queue.reader->unit->lock);
    queue.input->mention_request(request, wakes_);
    queue.input->take_back(read, wakes_);
}

void CutQueues::send_end(const Kernel &kernel)
{
    messenger_.broadcast(Tag::ended, kernel.index, kernel.ending);
}

void CutQueues::receive_end(MessageReader &message)
{
    auto &kernel = static_cast<ProxyKernel &>(*run_.kernels[message.next<std::size_t>()]);
    message(kernel.ending);
    endings_.push_back(&kernel);
    for (const InputPort &input : kernel.inputs)
        if (Outlet *outlet = outlet_of_[input.queue->index])
            std::erase(outlet->queues, input.queue);
}

// Closing a queue frees its items for the writer, unless another reader there still holds them.
bool CutQueues::can_end(const ProxyKernel &kernel) const
{
    const auto is_being_sent = [this](const InputPort &input) {
        const Outlet *outlet = outlet_of_[input.queue->index];
        return outlet && outlet->queues.empty() && outlet->transfers > 0;
    };
    return receiving_[kernel.index] == 0 && std::ranges::none_of(kernel.inputs, is_being_sent);
}

void CutQueues::let_ends_take_effect()
{
    std::erase_if(endings_, [this](ProxyKernel *ending) {
        ProxyKernel &kernel = *ending;
        if (!can_end(kernel))
            return false;
        for (std::size_t i = 0; i < kernel.outputs.size(); ++i) {
            const LockGuard hold(kernel.unit->lock);
            if (kernel.outputs[i].discards())
                kernel.outputs[i].skip_to(kernel.ending.outputs[i].written);
        }
        kernel.allow(Job::finish, wakes_);
        return true;
    });
}

} // namespace danbi::runtime
