#include "cluster/cluster_stepper.h"

#include "cluster/rank_part.h"
#include "execution/kernel.h"

#include <algorithm>

namespace danbi::runtime {

namespace {

// Kernels and queues travel as their indices.
std::uint64_t index_or_never(const auto *element)
{
    return element ? element->index : never;
}

const Kernel *next_kernel(const Run &run, MessageReader &message)
{
    const auto index = message.next<std::uint64_t>();
    return index == never ? nullptr : run.kernels[index].get();
}

const Queue *next_queue(const Run &run, MessageReader &message)
{
    const auto index = message.next<std::uint64_t>();
    return index == never ? nullptr : &run.queues[index];
}

void write_pause(Message &message, const PauseState &pause)
{
    message(pause.reason, pause.message, index_or_never(pause.kernel), pause.breakpoint, pause.item,
            pause.keeps_turn, pause.firings.size());
    for (const FiringState &firing : pause.firings) {
        message(index_or_never(firing.kernel), firing.number, firing.ticket, std::string(firing.wants),
                index_or_never(firing.queue), firing.count, firing.windows.size());
        for (const OpenWindow &window : firing.windows)
            message(index_or_never(window.queue), window.pops, window.first, window.count, window.shown);
    }
}

PauseState read_pause(MessageReader &message, const Run &run, std::set<std::string> &wants)
{
    PauseState pause;
    message(pause.reason, pause.message);
    pause.kernel = next_kernel(run, message);
    message(pause.breakpoint, pause.item, pause.keeps_turn);
    pause.firings.resize(message.next<std::size_t>());
    for (FiringState &firing : pause.firings) {
        firing.kernel = next_kernel(run, message);
        message(firing.number, firing.ticket);
        firing.wants = wants.insert(message.next<std::string>()).first->c_str();
        firing.queue = next_queue(run, message);
        message(firing.count);
        firing.windows.resize(message.next<std::size_t>());
        for (OpenWindow &window : firing.windows) {
            window.queue = next_queue(run, message);
            message(window.pops, window.first, window.count, window.shown);
        }
    }
    return pause;
}

} // namespace

ClusterStepper::ClusterStepper(Run &run, LocalStepper &local, Link &link, std::size_t rank, std::size_t ranks)
    : run_(run), local_(local), link_(link), rank_(rank), rests_(ranks)
{}

void ClusterStepper::send(std::size_t rank, const Message &message)
{
    if (rank == rank_)
        read(rank_, message.bytes);
    else
        link_.send_to_stepper(rank, message);
}

void ClusterStepper::broadcast(const Message &message)
{
    for (std::size_t rank = 0; rank < rests_.size(); ++rank)
        send(rank, message);
}

// ---- What rank 0 does ----

void ClusterStepper::pause()
{
    local_.pause();
    settle({"pause", "paused"});
}

void ClusterStepper::settle(PauseState state)
{
    phase_ = Phase::settling;
    pause_state_ = std::move(state);
    deadline_ = now() + 2 * patience_with_others;
    begin_round();
}

void ClusterStepper::step(Stride stride, const Kernel *kernel)
{
    require_pause();
    phase_ = Phase::stepping;
    pause_state_ = {"blocked", "no kernel can move", kernel};
    deadline_ = now() + patience_with_step;
    blocked_at_ = 0;
    stride_ = stride;
    chosen_ = kernel;
    begin_round(kernel ? kernel : next_ready());
}

void ClusterStepper::begin_round(const Kernel *stepped)
{
    rests_due_ = rests_.size();
    broadcast(Message()(Word::look, ++round_, index_or_never(stepped), stride_));
}

void ClusterStepper::resume()
{
    if (!hits_.empty())
        return settle({"pause", "paused"});
    phase_ = Phase::free;
    ++round_;
    broadcast(Message()(Word::resume, run_.gate.last_hit()));
}

void ClusterStepper::set(Breakpoint breakpoint)
{
    broadcast(Message()(Word::set, breakpoint.id, breakpoint.kind, breakpoint.firing, breakpoint.condition,
                        index_or_never(breakpoint.kernel), index_or_never(breakpoint.queue)));
}

bool ClusterStepper::remove(std::uint64_t breakpoint)
{
    std::erase_if(hits_, [&](const PauseState &hit) { return hit.breakpoint == breakpoint; });
    const bool found = local_.remove(breakpoint);
    broadcast(Message()(Word::remove, breakpoint));
    return found;
}

// A rank may hit one more breakpoint before it hears of this, so that hit is waved through too.
void ClusterStepper::let_go()
{
    if (rank_ != 0)
        return;
    hits_.clear();
    phase_ = Phase::free;
    ++round_;
    broadcast(Message()(Word::clear, run_.gate.last_hit() + 1));
}

std::optional<PauseState> ClusterStepper::poll()
{
    if (rank_ != 0 || run_.done())
        return std::nullopt;
    if (!run_.gate.paused())
        phase_ = Phase::free;       // A cancel ends a pause.
    else if (phase_ == Phase::free) // The run has started paused, or some rank has hit a breakpoint.
        settle(round_ == 0 && run_.settings.paused ? PauseState::at_start() : PauseState{"pause", "paused"});
    answer_when_at_rest();
    if (!is_settling() || rests_due_ > 0)
        return std::nullopt;

    const bool is_in_time = now() < deadline_;
    if (is_in_time && !is_quiet()) {
        begin_round();
        return std::nullopt;
    }
    if (is_in_time && pause_state_.reason == "blocked" && hits_.empty() && !chosen_) {
        // Where no kernel can move, a queue between two ranks may be about to grow.
        const Kernel *next = next_ready();
        blocked_at_ = next ? 0 : blocked_at_ != 0 ? blocked_at_ : now();
        if (next || now() < blocked_at_ + 10 * run_.settings.tuning.report_period) {
            begin_round(next);
            return std::nullopt;
        }
    }
    phase_ = Phase::paused;
    return pause_state_ = conclude();
}

// Held kernels stay held, so the run is at rest once both ends of every queue agree.
bool ClusterStepper::is_quiet() const
{
    const auto has_arrived = [this](const Queue &queue) {
        const RankReport::QueueView &sent = rests_[rank_of(*queue.writer)].queues[queue.index];
        const RankReport::QueueView &got = rests_[rank_of(*queue.reader)].queues[queue.index];
        return sent.closed == got.closed && sent.is_described == got.is_described &&
               (got.closed || (sent.written == got.written && sent.read == got.read && sent.end == got.end));
    };
    return std::ranges::all_of(rests_, &Rest::has_started) && std::ranges::all_of(run_.queues, has_arrived);
}

const Kernel *ClusterStepper::next_ready()
{
    const std::vector<const Kernel *> &order = local_.order();
    for (std::size_t tried = 0; tried < order.size(); ++tried) {
        const std::size_t place = (next_in_order_ + tried) % order.size();
        if (std::ranges::count(rests_[rank_of(*order[place])].ready, order[place]->index) > 0) {
            next_in_order_ = place + 1;
            return order[place];
        }
    }
    return nullptr;
}

void ClusterStepper::take_rest(std::size_t from, MessageReader &message)
{
    const auto round = message.next<std::uint64_t>();
    Rest rest{read_pause(message, run_, wants_)};
    message(rest.ready, rest.queues, rest.has_started);
    if (round != round_)
        return;
    if (rest.pause.reason == "breakpoint")
        hits_.push_back(rest.pause);
    else if (rest.pause.reason == "step" || (rest.pause.reason == "blocked" && chosen_))
        pause_state_ = rest.pause;
    if (rest.pause.reason == "step" || rest.pause.reason == "breakpoint") {
        const std::vector<const Kernel *> &order = local_.order();
        next_in_order_ =
            static_cast<std::size_t>(std::ranges::find(order, rest.pause.kernel) - order.begin()) +
            (rest.pause.keeps_turn ? 0 : 1);
    }
    rests_[from] = std::move(rest);
    --rests_due_;
}

PauseState ClusterStepper::conclude()
{
    PauseState state = hits_.empty() ? pause_state_ : hits_.front();
    if (!hits_.empty())
        hits_.pop_front();
    state.firings.clear();
    for (const Rest &rest : rests_)
        state.firings.insert(state.firings.end(), rest.pause.firings.begin(), rest.pause.firings.end());
    std::ranges::stable_sort(state.firings, {}, [](const FiringState &each) { return each.kernel->index; });
    return state;
}

Capture ClusterStepper::items(const Queue &queue, std::uint64_t first, std::uint64_t count)
{
    capture_.reset();
    send(rank_of(*queue.writer), Message()(Word::items, ++round_, index_or_never(&queue), first, count));
    if (!link_.await([this] { return capture_.has_value(); }) || !capture_)
        throw Error(exit_invalid, "rank ", rank_of(*queue.writer), " does not answer");
    return std::move(*capture_);
}

// ---- What every rank does ----

void ClusterStepper::read(std::size_t from, std::string_view bytes)
{
    MessageReader message(bytes);
    switch (const auto word = message.next<Word>()) {
    case Word::look:
        return look(message);
    case Word::clear:
    case Word::resume:
        if (word == Word::clear)
            run_.gate.remove_all();
        owed_round_ = 0;
        return local_.resume_after(message.next<std::uint64_t>());
    case Word::set:
        return take_breakpoint(message);
    case Word::remove:
        local_.remove(message.next<std::uint64_t>());
        return;
    case Word::items: {
        const auto round = message.next<std::uint64_t>();
        const Queue &queue = *next_queue(run_, message);
        const auto first = message.next<std::uint64_t>();
        const Capture found = local_.items(queue, first, message.next<std::uint64_t>());
        return send(0, Message()(Word::capture, round, found.first, found.bytes));
    }
    case Word::rest:
        return take_rest(from, message);
    case Word::capture:
        if (message.next<std::uint64_t>() == round_) {
            Capture &found = capture_.emplace();
            message(found.first, found.bytes);
        }
    }
}

void ClusterStepper::look(MessageReader &message)
{
    message(owed_round_);
    const Kernel *stepped = next_kernel(run_, message);
    if (run_.cancelled())
        owed_round_ = 0;
    else if (stepped && !stepped->is_proxy() && local_.is_paused())
        local_.step(message.next<Stride>(), stepped);
    else
        local_.hold();
}

void ClusterStepper::take_breakpoint(MessageReader &message)
{
    Breakpoint breakpoint;
    message(breakpoint.id, breakpoint.kind, breakpoint.firing, breakpoint.condition);
    breakpoint.kernel = next_kernel(run_, message);
    breakpoint.queue = next_queue(run_, message);
    if (breakpoint.kind == Breakpoint::Kind::item)
        breakpoint.test = item_condition(breakpoint.queue->ring->item_size, breakpoint.condition);
    local_.set(std::move(breakpoint));
}

void ClusterStepper::answer_when_at_rest()
{
    if (run_.cancelled())
        owed_round_ = 0;
    const std::optional<PauseState> pause = owes_answer() ? local_.poll() : std::nullopt;
    if (!pause)
        return;
    Message message;
    write_pause(message(Word::rest, std::exchange(owed_round_, 0)), *pause);
    send(0, message(local_.ready(), views_of(run_), run_.started()));
}

} // namespace danbi::runtime
