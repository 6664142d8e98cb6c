// Sorts a run's messages into the two stores, and joins them again for a span.
#include "app/studio/profiler/model/profile.h"

#include <QStringList>

#include <algorithm>
#include <cmath>

namespace danbi::studio {

Profile::Profile(std::size_t bytes_for_calls) : bytes_for_calls_(bytes_for_calls) {}

void Profile::feed(const launch::Message &message)
{
    if (const auto *hello = std::get_if<launch::Hello>(&message)) {
        clear();
        threads_ = hello->threads;
        calls_ = std::make_shared<CallStore>(threads_.size(), bytes_for_calls_);
    } else if (const auto *calls = std::get_if<launch::Calls>(&message)) {
        calls_->add(*calls);
    } else if (const auto *sample = std::get_if<launch::Sample>(&message)) {
        history_.add(sample->stats);
    } else if (const auto *paused = std::get_if<launch::Paused>(&message)) {
        history_.add(paused->stats);
    } else if (const auto *end = std::get_if<launch::End>(&message)) {
        history_.add(end->stats);
        if (prediction_.isEmpty())
            emit ended();
    } else {
        return;
    }
    if (!std::holds_alternative<launch::Calls>(message))
        colours_.follow(totals());
    emit updated();
}

void Profile::show_prediction(const std::vector<launch::Message> &messages, const QString &caption)
{
    for (const launch::Message &message : messages) {
        feed(message);
        prediction_ = caption; // which the Hello has cleared
    }
}

void Profile::clear()
{
    prediction_.clear();
    set_span({});
    threads_.clear();
    calls_ = std::make_shared<CallStore>();
    history_ = SampleHistory();
    colours_ = {};
    emit cleared();
    emit updated();
}

Nanos Profile::length() const
{
    constexpr double longest_seconds = 1e9; // a peer may claim anything
    return std::max(calls_->span().to, Nanos(std::clamp(totals().seconds, 0.0, longest_seconds) * 1e9));
}

QString Profile::kernel_name(std::uint32_t index) const
{
    if (index < totals().kernels.size())
        return QString::fromStdString(totals().kernels[index].name);
    return index == launch::Call::stall ? tr("stall") : tr("kernel %1").arg(index);
}

void Profile::set_span(std::optional<Span> span)
{
    if (span)
        span = Span{std::clamp<Nanos>(span->from, 0, length()), std::clamp<Nanos>(span->to, 0, length())};
    if (span && span->length() <= 0)
        span.reset();
    if (std::exchange(span_, span) != span)
        emit span_changed();
}

launch::RunStats Profile::stats() const
{
    if (!span_)
        return totals();
    launch::RunStats stats = history_.between(in_seconds(span_->from), in_seconds(span_->to));
    // Collecting may have begun in the middle of the run.
    const Nanos first_call = calls_->span().from;
    const bool was_collected = span_->from >= first_call || first_call < length() / 100;
    if (calls_->count() > 0 && calls_->missed() == 0 && was_collected)
        take_work_from_calls(stats);
    return stats;
}

// A span may be far shorter than the time between two samples. The calls say who worked in it.
void Profile::take_work_from_calls(launch::RunStats &stats) const
{
    std::map<std::uint32_t, Nanos> times;
    for (std::size_t thread = 0; thread < calls_->threads(); ++thread)
        calls_->sum(thread, *span_, times);
    for (std::uint32_t i = 0; i < stats.kernels.size(); ++i) {
        launch::KernelStats &kernel = stats.kernels[i];
        const double work = in_seconds(times[i]);
        const double factor = kernel.work_seconds > 0 ? work / kernel.work_seconds : 1;
        kernel.firings = std::llround(double(kernel.firings) * factor);
        kernel.core_wait_seconds *= factor;
        if (kernel.cpu_seconds)
            kernel.cpu_seconds = kernel.work_seconds > 0 ? *kernel.cpu_seconds * factor : work;
        kernel.work_seconds = work;
    }
}

void Profile::select(std::set<std::string> names)
{
    if (names == selection_)
        return;
    selection_ = std::move(names);
    emit selection_changed();
}

bool Profile::is_selected(const std::string &name) const
{
    for (std::size_t slash = name.find('/'); slash != std::string::npos; slash = name.find('/', slash + 1))
        if (selection_.contains(name.substr(0, slash)))
            return true;
    return selection_.contains(name);
}

QString Profile::losses() const
{
    QStringList sentences;
    if (calls_->missed() > 0)
        sentences << tr("%L1 calls came too fast and were dropped, so some gaps are not idle time.")
                         .arg(calls_->missed());
    if (calls_->summarised() > 0)
        sentences << tr("The oldest %L1 calls are kept only as sums.").arg(calls_->summarised());
    if (history_.stride() > 1)
        sentences << tr("One sample in %L1 is kept.").arg(history_.stride());
    return sentences.join(' ');
}

QString format_moment(Nanos time, Nanos precision)
{
    static constexpr std::pair<Nanos, const char *> units[] = {
        {1'000'000'000, " s"}, {1'000'000, " ms"}, {1'000, " µs"}, {1, " ns"}};
    const auto *unit = units;
    while (unit->first > std::max({time, precision, Nanos{1}}))
        ++unit;
    int decimals = 0;
    for (Nanos last_digit = unit->first; last_digit > std::max<Nanos>(precision, 1); last_digit /= 10)
        ++decimals;
    return QString::number(double(time) / double(unit->first), 'f', decimals) +
           QString::fromUtf8(unit->second);
}

QString format_span(Span span)
{
    const Nanos precision = span.length() / 10;
    return Profile::tr("%1 to %2")
        .arg(format_moment(span.from, precision), format_moment(span.to, precision));
}

} // namespace danbi::studio
