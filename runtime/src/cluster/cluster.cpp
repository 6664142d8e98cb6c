#include "cluster/cluster.h"

#include <unistd.h>

#include <algorithm>
#include <array>

namespace danbi::runtime {

namespace {

// Ranks with the same name here mean the same by a process id.
std::string name_of_process_table()
{
    std::array<char, 256> host{}, table{};
    gethostname(host.data(), host.size() - 1);
    [[maybe_unused]] const ssize_t length = readlink("/proc/self/ns/pid", table.data(), table.size() - 1);
    return concat(host.data(), " ", table.data());
}

} // namespace

Cluster::Cluster(Engine &engine, Transport &transport, bool wants_calls)
    : engine_(engine),
      run_(engine.run()),
      rank_(transport.rank()),
      transport_(transport),
      progress_(run_, transport),
      stepper_(run_, engine.local_stepper(), *this, rank_, transport.ranks()),
      wants_calls_(wants_calls)
{
    engine.stepper_of_ranks = &stepper_;
    RankReport first;
    report_waits(engine, first);
    report_figures(engine, wants_calls, first);
    const std::vector<std::string> handshakes =
        transport.exchange(Message()(engine.thread_names(), first, name_of_process_table(), getpid()).bytes);
    if (rank_ != 0)
        return;
    for (const std::string &bytes : handshakes) {
        MessageReader handshake(bytes);
        first_threads_.push_back(thread_names_.size());
        for (const std::string &name : handshake.next<std::vector<std::string>>())
            thread_names_.push_back(concat("rank ", reports_.size(), " ", name));
        reports_.push_back(handshake.next<RankReport>());
        if (handshake.next<std::string>() == name_of_process_table())
            processes_here_.push_back(handshake.next<pid_t>());
    }
    deadlocks_.emplace(engine.description(), run_);
    engine.peers = this;
    engine.changes().remote = this;
}

void Cluster::poll()
{
    for (const ProgressEngine::ControlMessage &control : progress_.take_controls()) {
        MessageReader reader(control.bytes);
        read(control.rank, reader);
    }
    if (is_finishing_)
        return;
    stepper_.answer_when_at_rest();
    if (rank_ != 0)
        send_events();
    else if (answers_due_ == 0 && now() >= next_question_)
        ask();
}

Nanos Cluster::patience() const
{
    if (stepper_.owes_answer() && !is_finishing_)
        return millisecond;
    return rank_ == 0 && answers_due_ == 0 && !is_finishing_ ? std::max<Nanos>(next_question_ - now(), 0)
                                                             : second;
}

void Cluster::read(std::size_t from, MessageReader &control)
{
    switch (const auto kind = control.next<Control>()) {
    case Control::question:
        control(wants_calls_);
        if (!is_finishing_)
            send_report(true);
        break;
    case Control::report:
        take_report(from, control);
        break;
    case Control::event:
        run_.log.add(control.next<Event>());
        break;
    case Control::growth:
        apply(control.next<GrowthOrder>());
        break;
    case Control::check:
    case Control::stage:
        answer(kind, control);
        break;
    case Control::verdict:
        take_verdict(control);
        break;
    case Control::stepping:
        if (!is_finishing_)
            stepper_.read(from, control.next<std::string>());
        break;
    case Control::abandonment:
        abandonment_ = {control.next<std::optional<Event>>(), control.next<bool>()};
    }
}

void Cluster::send_events()
{
    for (const Event &event : run_.log.take())
        progress_.send_control(0, Message()(Control::event, event));
}

void Cluster::send_report(bool with_waits)
{
    RankReport report;
    if (with_waits)
        report_waits(engine_, report);
    report_figures(engine_, wants_calls_, report);
    progress_.send_control(0, Message()(Control::report, with_waits, report));
}

void Cluster::ask()
{
    answers_due_ = reports_.size() - 1;
    for (std::size_t rank = 1; rank < reports_.size(); ++rank)
        progress_.send_control(rank, Message()(Control::question, wants_calls_));
    next_question_ = now() + second;
}

void Cluster::take_report(std::size_t from, MessageReader &control)
{
    const bool is_answer = control.next<bool>();
    auto report = control.next<RankReport>();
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
            progress_.send_control(writer, Message()(Control::growth, order));
        else
            apply(std::move(order));
    }
    // Rank 0 asks sooner after a deadlock, since a queue that had to grow will often have to again. Asking
    // takes a small share of a core, however large the graph is.
    const bool is_growing = now() - deadlocked_at_ < 200 * millisecond;
    next_question_ = now() + std::max(is_growing ? millisecond : run_.settings.tuning.report_period,
                                      (thread_time() - began) * 20);
}

void Cluster::apply(GrowthOrder order)
{
    engine_.detector().resolve({.remedy = WaitCycle::Remedy::grow,
                                .queue = &run_.queues[order.queue],
                                .needed = order.needed,
                                .foreseen = order.foreseen},
                               order.capacity_seen, std::move(order.report));
}

std::optional<std::string> Cluster::check(const std::vector<Change> &changes)
{
    return ask_homes(Control::check, changes);
}

// Staging is awaited too, so that items that enter the graph afterwards cannot overtake the change.
void Cluster::stage(const std::vector<Change> &changes)
{
    ask_homes(Control::stage, changes);
}

std::optional<std::string> Cluster::ask_homes(Control request, const std::vector<Change> &changes)
{
    std::map<std::size_t, std::vector<Change>> of_rank;
    for (const Change &change : changes)
        if (const Kernel &kernel = *run_.kernels[change.kernel]; kernel.is_proxy())
            of_rank[rank_of(kernel)].push_back(change);
    ++requests_;
    refusal_.reset();
    verdicts_due_ = of_rank.size();
    for (const auto &[rank, own] : of_rank)
        progress_.send_control(rank, Message()(request, requests_, own));

    if (!await([this] { return verdicts_due_ == 0; }))
        return "another rank does not answer";
    return refusal_;
}

// A rank whose run is over may answer no more, and then has no kernel left to ask about. This one may not
// know yet that it is over, if it has still to settle a proxy.
bool Cluster::await(const std::function<bool()> &has_come)
{
    const auto is_over = [](const RankReport &report) {
        return std::ranges::all_of(report.stats.kernels, &KernelStats::ended);
    };
    const Nanos deadline = now() + 10 * second;
    while (!has_come() && !run_.done() && !run_.cancelled() && !abandonment_ &&
           std::ranges::none_of(reports_, is_over)) {
        if (now() > deadline)
            return false;
        run_.descriptors.poll({}, 100 * millisecond);
        poll();
    }
    run_.doorbell.ring(); // It may have rung for other news too.
    return true;
}

// A pause shows the figures of the same moment, so they go ahead of each answer.
void Cluster::send_to_stepper(std::size_t rank, const Message &message)
{
    if (is_finishing_)
        return;
    if (rank_ != 0)
        send_report(false);
    progress_.send_control(rank, Message()(Control::stepping, message.bytes));
}

void Cluster::answer(Control request, MessageReader &control)
{
    const auto number = control.next<std::uint64_t>();
    const auto changes = control.next<std::vector<Change>>();
    std::optional<std::string> refusal;
    if (request == Control::check)
        refusal = engine_.changes().check_here(changes);
    else
        engine_.changes().stage_here(changes);
    progress_.send_control(0, Message()(Control::verdict, number, refusal));
}

void Cluster::take_verdict(MessageReader &control)
{
    if (control.next<std::uint64_t>() != requests_)
        return;
    --verdicts_due_;
    if (auto refusal = control.next<std::optional<std::string>>(); !refusal_)
        refusal_ = std::move(refusal);
}

void Cluster::finish()
{
    if (rank_ != 0) {
        send_events();
        send_report(false);
    }
    is_finishing_ = true;
    progress_.begin_shutdown();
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
    const Message control = Message()(Control::abandonment, abandonment.crash, abandonment.is_printed);
    if (rank_ != 0) {
        send_events();
        send_report(false);
        progress_.send_control(0, control);
    }
    for (std::size_t rank = 1; rank < reports_.size(); ++rank)
        progress_.send_control(rank, control);
}

bool Cluster::hears_abandonment()
{
    for (const ProgressEngine::ControlMessage &control : progress_.take_controls())
        if (MessageReader(control.bytes).next<Control>() == Control::abandonment)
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
