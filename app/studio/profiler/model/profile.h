// What the profiler's pages share: the calls and samples of one run, the span of it that the user looks at,
// and the kernels and queues that are selected on the diagram.
#pragma once

#include "app/studio/profiler/model/call_store.h"
#include "app/studio/profiler/model/kernel_colours.h"
#include "app/studio/profiler/model/sample_history.h"

#include <QObject>

#include <memory>
#include <set>

namespace danbi::studio {

class Profile : public QObject {
    Q_OBJECT

public:
    explicit Profile(std::size_t bytes_for_calls = CallStore::usual_limit);

    void feed(const launch::Message &message); // a Hello starts afresh
    void clear();

    // A simulated run. Its caption stands wherever its figures do, and is empty for a real one.
    void show_prediction(const std::vector<launch::Message> &messages, const QString &caption);
    const QString &prediction() const { return prediction_; }

    const std::vector<std::string> &threads() const { return threads_; }
    const CallStore &calls() const { return *calls_; }
    // For another thread, once the run has ended: the next run gets a store of its own.
    std::shared_ptr<const CallStore> shared_calls() const { return calls_; }
    const SampleHistory &history() const { return history_; }
    const launch::RunStats &totals() const { return history_.latest(); }
    const KernelColours &colours() const { return colours_; }
    Nanos length() const;
    QString kernel_name(std::uint32_t index) const; // also of Call::stall

    const std::optional<Span> &span() const { return span_; }
    void set_span(std::optional<Span> span);
    // Those of the span, or with none the totals.
    launch::RunStats stats() const;

    // The run's names for kernels, for subgraphs, and for the inputs that queues feed.
    const std::set<std::string> &selection() const { return selection_; }
    void select(std::set<std::string> names);
    bool is_selected(const std::string &name) const; // itself, or a subgraph around it

    // What has been dropped or thinned out, as a sentence or two. Empty if nothing has.
    QString losses() const;

signals:
    void cleared();
    void updated();
    void ended(); // a real run
    void span_changed();
    void selection_changed();
    void chosen(const std::string &name); // a page asks for it to be selected; empty for nothing

private:
    void take_work_from_calls(launch::RunStats &stats) const;

    std::size_t bytes_for_calls_;
    std::vector<std::string> threads_;
    std::shared_ptr<CallStore> calls_ = std::make_shared<CallStore>();
    SampleHistory history_;
    KernelColours colours_;
    std::optional<Span> span_;
    std::set<std::string> selection_;
    QString prediction_;
};

// "1.25 s", or "1.250031 s" if `precision` is a microsecond.
QString format_moment(Nanos time, Nanos precision);
QString format_span(Span span); // "1.20 s to 1.45 s"

} // namespace danbi::studio
