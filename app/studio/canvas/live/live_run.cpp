// Keeps a short window of samples, and the few messages that must stay on screen.
#include "app/studio/canvas/live/live_run.h"

#include "app/studio/canvas/live/units.h"
#include "app/studio/document/strings.h"
#include "graphs/analysis/plan.h"
#include "runtime/src/base/stats_span.h"
#include "runtime/src/policies/run_graph.h"

#include <QStringList>
#include <QThread>

#include <algorithm>
#include <cmath>

namespace danbi::studio {
namespace {

constexpr std::size_t window_samples = 10;

bool same_graph(const launch::RunStats &a, const launch::RunStats &b)
{
    using launch::KernelStats, launch::QueueStats;
    return std::ranges::equal(a.kernels, b.kernels, {}, &KernelStats::name, &KernelStats::name) &&
           std::ranges::equal(a.queues, b.queues, {}, &QueueStats::to, &QueueStats::to);
}

QString first_line(const std::string &text)
{
    return qt(text.substr(0, text.find('\n')));
}

// The runtime's message leaves the kernel to a field of its own.
QString failure_sentence(const launch::Failure &failure)
{
    const QString kernel = qt(failure.kernel);
    QString message = first_line(failure.message);
    if (kernel.isEmpty() || message.startsWith(kernel + ' ') || message.contains('\'' + kernel + '\''))
        return message;
    return kernel + (message.startsWith("crashed") ? " " : ": ") + message;
}

QString deadlock_sentence(const launch::Deadlock &deadlock)
{
    QStringList kernels = qt_list(deadlock.waits, &launch::Wait::kernel);
    kernels.removeDuplicates();
    if (kernels.isEmpty())
        return first_line(deadlock.message);
    const QString last = kernels.takeLast();
    QString sentence =
        kernels.isEmpty()
            ? LiveRun::tr("Deadlock: %1 cannot go on.").arg(last)
            : LiveRun::tr("Deadlock: %1 and %2 wait for each other.").arg(kernels.join(", "), last);
    if (const auto &fix = deadlock.fix)
        sentence += LiveRun::tr(" The queue into %1 needs a capacity of %2.")
                        .arg(qt(fix->to), QString::number(fix->capacity));
    return sentence;
}

} // namespace

void LiveRun::set_plan(const graphs::Plan &plan)
{
    structure_ = advice::Structure(plan);
    inputs_behind_.clear();
    for (const graphs::PlanQueue &queue : plan.queues)
        for (const graphs::QueueLeg &leg : queue.legs)
            inputs_behind_.emplace(scoped_name(leg.scope, leg.to.text()), queue.to.text());
}

void LiveRun::feed(const launch::Message &message)
{
    if (const auto *hello = std::get_if<launch::Hello>(&message)) {
        clear();
        is_debugged_ = !hello->debug_pids.empty();
        running_ = true;
    } else if (const auto *sample = std::get_if<launch::Sample>(&message)) {
        running_ = true;
        add_sample(sample->stats);
        publish();
        if (!is_paused())
            record_fills();
        if (is_skipped_for_speed())
            return;
    } else if (const auto *paused = std::get_if<launch::Paused>(&message)) {
        pause_message_ = paused->message;
        add_sample(paused->stats);
        publish();
    } else if (std::holds_alternative<launch::Resumed>(message)) {
        pause_message_.reset();
    } else if (const auto *end = std::get_if<launch::End>(&message)) {
        add_sample(end->stats);
        finish();
        return;
    } else if (const auto *deadlock = std::get_if<launch::Deadlock>(&message)) {
        deadlock_ = *deadlock;
    } else if (const auto *failure = std::get_if<launch::Failure>(&message); failure && !failure_) {
        failure_ = *failure;
    }
    if (deadlock_ || failure_)
        forget_findings();
    emit updated();
}

// Drawing takes a core from a run that uses them all, so such a run is drawn only four times a second.
bool LiveRun::is_skipped_for_speed()
{
    constexpr std::size_t samples_per_frame = 5;
    const launch::RunStats &first = samples_.front(), &last = samples_.back();
    const double busy_seconds = last.breakdown.busy_seconds() - first.breakdown.busy_seconds();
    const bool uses_every_core =
        busy_seconds > (QThread::idealThreadCount() - 0.5) * (last.seconds - first.seconds);
    skipped_samples_ = uses_every_core ? (skipped_samples_ + 1) % samples_per_frame : 0;
    return skipped_samples_ > 0;
}

void LiveRun::finish()
{
    running_ = false;
    pause_message_.reset();
    if (has_figures())
        publish();
    emit updated();
}

void LiveRun::clear()
{
    running_ = is_debugged_ = false;
    pause_message_.reset();
    samples_.clear();
    figures_ = {};
    index_names({});
    forget_findings();
    deadlock_.reset();
    failure_.reset();
    replay_.reset();
    baseline_.reset();
    emit updated();
}

void LiveRun::set_replay(std::optional<Replay> replay)
{
    replay_ = std::move(replay);
    baseline_.reset();
    if (replay_ && replay_->baseline) {
        baseline_ = std::make_unique<LiveRun>();
        baseline_->feed(launch::End{*replay_->baseline});
    }
    if (has_figures())
        publish();
    emit updated();
}

std::optional<KernelFigures> LiveRun::kernel(const std::string &name) const
{
    if (const auto found = kernel_index_.find(name); found != kernel_index_.end())
        return figures_.kernels[found->second];

    const std::string prefix = name + '/';
    std::vector<const KernelFigures *> inside;
    for (auto entry = kernel_index_.lower_bound(prefix);
         entry != kernel_index_.end() && entry->first.starts_with(prefix); ++entry)
        inside.push_back(&figures_.kernels[entry->second]);
    if (inside.empty())
        return std::nullopt;
    KernelFigures sum = sum_figures(inside);
    sum.name = name;
    return sum;
}

const QueueFigures *LiveRun::queue_into(const std::string &input) const
{
    const auto found = input_index_.find(input);
    return found == input_index_.end() ? nullptr : &figures_.queues[found->second];
}

std::string LiveRun::input_behind(const std::string &scope, const graphs::PortRef &drawn_input) const
{
    std::string name = scoped_name(scope, drawn_input.text());
    const auto found = inputs_behind_.find(name);
    return found == inputs_behind_.end() ? name : found->second;
}

std::vector<float> LiveRun::fill_history(const std::string &input) const
{
    const auto found = input_index_.find(input);
    return found == input_index_.end() ? std::vector<float>() : fills_[found->second];
}

QString LiveRun::sentence() const
{
    if (failure_ && failure_->message.find(failure_->kernel) == std::string::npos)
        return first_line(failure_->kernel + ": " + failure_->message);
    if (failure_)
        return failure_sentence(*failure_);
    if (deadlock_)
        return deadlock_sentence(*deadlock_);
    if (pause_message_) {
        const QString line = first_line(*pause_message_);
        const bool starts_with_port = line.section(' ', 0, 0).contains('.');
        return starts_with_port ? line : line.left(1).toUpper() + line.mid(1);
    }
    QStringList sentences;
    for (const KernelFigures &kernel : figures_.kernels)
        if (const QString losses = format_losses(kernel); !losses.isEmpty())
            sentences << tr("%1 %2 items.").arg(qt(kernel.name), losses);
    if (!running_ || diagnosis_.cause != runtime::Diagnosis::Cause::too_short)
        sentences << first_line(diagnosis_.text());
    return sentences.join(' ').trimmed();
}

void LiveRun::add_sample(const launch::RunStats &stats)
{
    if (samples_.empty() || !same_graph(samples_.back(), stats)) {
        samples_.clear();
        index_names(stats);
    }
    samples_.push_back(structure_.added_to(stats));
    if (samples_.size() > window_samples + 1)
        samples_.pop_front();
}

void LiveRun::index_names(const launch::RunStats &stats)
{
    kernel_index_.clear();
    input_index_.clear();
    for (std::size_t i = 0; i < stats.kernels.size(); ++i)
        kernel_index_.emplace(stats.kernels[i].name, i);
    for (std::size_t i = 0; i < stats.queues.size(); ++i)
        input_index_.emplace(stats.queues[i].to, i);
    fills_.assign(stats.queues.size(), {});
    samples_seen_ = 0;
    samples_per_fill_ = 1;
}

// A full history is halved, so that a run of any length fits.
void LiveRun::record_fills()
{
    if (fills_.empty() || ++samples_seen_ % samples_per_fill_ != 0)
        return;
    const RunFigures present = measure(window_start(), samples_.back()); // not those of a replay
    for (std::size_t i = 0; i < fills_.size(); ++i)
        fills_[i].push_back(static_cast<float>(present.queues[i].fill));
    if (fills_.front().size() < history_length)
        return;
    for (std::vector<float> &fill : fills_) {
        for (std::size_t i = 0; i < history_length / 2; ++i)
            fill[i] = (fill[2 * i] + fill[2 * i + 1]) / 2;
        fill.resize(history_length / 2);
    }
    samples_per_fill_ *= 2;
}

launch::RunStats LiveRun::window_start() const
{
    return running_ && !is_paused() && samples_.size() > window_samples ? samples_.front()
                                                                        : launch::RunStats{};
}

void LiveRun::publish()
{
    const bool is_replayed = replay_ && replay_->stats && same_graph(*replay_->stats, samples_.back());
    const launch::RunStats &whole = samples_.back(),
                           start = is_replayed ? launch::RunStats() : window_start();
    figures_ = measure(start, is_replayed ? *replay_->stats : whole);
    const runtime::RunGraph graph(whole);
    mark_standby(graph);
    // The time that a debugger holds a kernel says nothing about the graph.
    if (is_debugged_)
        figures_.real_time_share.reset();
    if (is_debugged_ || deadlock_ || failure_ || baseline_ || (is_paused() && !is_replayed))
        return forget_findings();
    const launch::RunStats span =
        is_replayed ? structure_.added_to(*replay_->stats) : runtime::stats_between(start, whole);
    // A simulation may cover only a moment of a long run, but it misses nothing between samples.
    std::optional<launch::RunStats> predicted;
    if (replay_ && replay_->is_prediction)
        predicted.emplace(whole).seconds = HUGE_VAL;
    diagnosis_ = runtime::diagnose(graph, span, predicted ? *predicted : whole);
    // Among branches that are about as slow, the path would change with every sample.
    if (!running_ || is_replayed || critical_path_.steps.empty() || whole.seconds >= path_found_at_ + 1) {
        critical_path_ = runtime::find_critical_path(graph, span, predicted ? *predicted : whole);
        path_found_at_ = whole.seconds;
    }
}

// Waiting until it is needed is no stall.
void LiveRun::mark_standby(const runtime::RunGraph &graph)
{
    for (std::size_t i = 0; i < figures_.kernels.size(); ++i)
        if (KernelFigures &kernel = figures_.kernels[i];
            graph.kernels[i].stands_by && !kernel.ended && kernel.working < 0.05) {
            kernel.standing_by = true;
            kernel.working = kernel.input_empty = kernel.output_full = kernel.ticket_wait =
                kernel.worker_wait = 0;
        }
    for (std::size_t i = 0; i < figures_.queues.size(); ++i)
        figures_.queues[i].standing_by = graph.queues[i].stands_by;
}

void LiveRun::forget_findings()
{
    diagnosis_ = {};
    critical_path_ = {};
}

std::string scoped_name(const std::string &scope, const std::string &name)
{
    return scope.empty() ? name : scope + '/' + name;
}

} // namespace danbi::studio
