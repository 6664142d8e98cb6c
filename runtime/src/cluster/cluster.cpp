#include "cluster/cluster.h"

#include <algorithm>

namespace danbi::runtime {

Cluster::Cluster(Engine &engine, Transport &transport, bool wants_calls)
    : engine_(engine),
      run_(engine.run()),
      rank_(transport.rank()),
      transport_(transport),
      progress_(run_, transport),
      wants_calls_(wants_calls)
{
    RankReport first;
    report_waits(engine, first);
    report_figures(engine, wants_calls, first);
    const std::vector<std::string> greetings =
        transport.exchange(Message()(engine.thread_names(), first).bytes);
    if (rank_ != 0)
        return;
    for (const std::string &bytes : greetings) {
        MessageReader greeting(bytes);
        first_threads_.push_back(thread_names_.size());
        for (const std::string &name : greeting.next<std::vector<std::string>>())
            thread_names_.push_back(concat("rank ", reports_.size(), " ", name));
        reports_.push_back(greeting.next<RankReport>());
    }
    deadlocks_.emplace(engine.description(), run_);
    engine.peers = this;
}

void Cluster::tend()
{
    for (const ProgressEngine::Memo &memo : progress_.take_memos()) {
        MessageReader reader(memo.bytes);
        read(memo.from, reader);
    }
    if (is_finishing_)
        return;
    if (rank_ != 0)
        send_events();
    else if (answers_due_ == 0 && now() >= next_question_)
        ask();
}

Nanos Cluster::patience() const
{
    return rank_ == 0 && answers_due_ == 0 && !is_finishing_ ? std::max<Nanos>(next_question_ - now(), 0)
                                                             : second;
}

void Cluster::read(std::size_t from, MessageReader &memo)
{
    switch (memo.next<Memo>()) {
    case Memo::question:
        memo(wants_calls_);
        if (!is_finishing_)
            send_report(true);
        break;
    case Memo::report:
        take_report(from, memo);
        break;
    case Memo::event:
        run_.log.add(memo.next<Event>());
        break;
    case Memo::growth:
        obey(memo.next<GrowthOrder>());
        break;
    case Memo::abandonment:
        abandonment_ = {memo.next<std::optional<Event>>(), memo.next<bool>()};
    }
}

void Cluster::send_events()
{
    for (const Event &event : run_.log.take())
        progress_.send_memo(0, Message()(Memo::event, event));
}

void Cluster::send_report(bool with_waits)
{
    RankReport report;
    if (with_waits)
        report_waits(engine_, report);
    report_figures(engine_, wants_calls_, report);
    progress_.send_memo(0, Message()(Memo::report, with_waits, report));
}

void Cluster::ask()
{
    answers_due_ = reports_.size() - 1;
    for (std::size_t rank = 1; rank < reports_.size(); ++rank)
        progress_.send_memo(rank, Message()(Memo::question, wants_calls_));
    next_question_ = now() + second;
}

void Cluster::take_report(std::size_t from, MessageReader &memo)
{
    const bool is_answer = memo.next<bool>();
    auto report = memo.next<RankReport>();
    for (const auto &[thread, call] : std::exchange(report.calls, {}))
        calls_.push_back({first_threads_[from] + thread, call});
    calls_dropped_ += report.calls_dropped;
    if (!is_answer)
        report.queues = std::move(reports_[from].queues);
    reports_[from] = std::move(report);
    if (is_answer && --answers_due_ == 0 && !is_finishing_)
        examine();
}

void Cluster::examine()
{
    const Nanos began = thread_time();
    reports_[0] = {};
    report_waits(engine_, reports_[0]);
    reports_[0].stats = engine_.stats(false);
    for (GrowthOrder &order : deadlocks_->examine(reports_)) {
        deadlocked_at_ = now();
        if (const std::size_t writer = rank_of(*run_.queues[order.queue].writer); writer != 0)
            progress_.send_memo(writer, Message()(Memo::growth, order));
        else
            obey(std::move(order));
    }
    // A queue that had to grow will often have to again. However large the graph, asking takes a small share.
    const bool is_growing = now() - deadlocked_at_ < 200 * millisecond;
    next_question_ = now() + std::max(is_growing ? millisecond : run_.settings.tuning.report_period,
                                      (thread_time() - began) * 20);
}

void Cluster::obey(GrowthOrder order)
{
    engine_.detector().treat({.remedy = WaitCycle::Remedy::grow,
                              .queue = &run_.queues[order.queue],
                              .needed = order.needed,
                              .foreseen = order.foreseen},
                             order.capacity_seen, std::move(order.report));
}

void Cluster::finish()
{
    if (rank_ != 0) {
        send_events();
        send_report(false);
    }
    is_finishing_ = true;
    progress_.say_farewell();
}

void Cluster::share_last_events()
{
    const std::vector<Event> mine = rank_ == 0 ? std::vector<Event>() : run_.log.take();
    for (const std::string &bytes : transport_.exchange(Message()(run_.fault(), mine).bytes)) {
        MessageReader message(bytes);
        run_.follow(DANBI_RUNNING, message.next<ExitStatus>());
        for (Event &event : message.next<std::vector<Event>>())
            run_.log.add(std::move(event));
    }
}

void Cluster::abandon(const Abandonment &abandonment)
{
    const Message memo = Message()(Memo::abandonment, abandonment.crash, abandonment.is_printed);
    if (rank_ != 0) {
        send_events();
        send_report(false);
        progress_.send_memo(0, memo);
    }
    for (std::size_t rank = 1; rank < reports_.size(); ++rank)
        progress_.send_memo(rank, memo);
}

bool Cluster::hears_abandonment()
{
    for (const ProgressEngine::Memo &memo : progress_.take_memos())
        if (MessageReader(memo.bytes).next<Memo>() == Memo::abandonment)
            abandonment_ = Abandonment{};
    return abandonment_.has_value();
}

void Cluster::add_to(Stats &stats) const
{
    merge_stats(stats, run_, reports_);
}

void Cluster::add_to(std::vector<std::string> &thread_names) const
{
    thread_names = thread_names_;
}

std::uint64_t Cluster::drain_calls(bool wants_more, const TakeCall &take)
{
    wants_calls_ = wants_more;
    for (const auto &[thread, call] : std::exchange(calls_, {}))
        take(thread, call);
    return std::exchange(calls_dropped_, 0);
}

} // namespace danbi::runtime
