// One view without its frame: its settings, the instrument that they make, and what that asks of the run.
#pragma once

#include "app/studio/viewers/request.h"

#include <QObject>

namespace danbi::studio {

// A number that can be changed while the graph runs.
struct LiveNumber {
    QString name;
    std::optional<double> value;
};

class View : public QObject {
    Q_OBJECT

public:
    explicit View(ViewSpec spec);

    const ViewSpec &spec() const { return spec_; }
    const ViewSettings &followed() const { return shown_.settings; } // These have the stream's facts too.
    // Shows the last catch in the new way, so that a finished run can be looked at again.
    void set_spec(ViewSpec spec);
    // Takes settings that have moved with the run's parameters, so that what was shown before stays true.
    void tune(const ViewSettings &settings);
    void set_streams(std::vector<streams::Stream> streams); // The view's own queue is first.
    void set_live(std::vector<LiveNumber> live);
    const std::vector<LiveNumber> &live() const { return live_; }

    // Nothing while it is frozen, or cannot show this type.
    std::optional<Request> wanted() const;
    // `part` counts its queues. A sweep's first part comes last.
    void feed(std::uint64_t first, std::string_view bytes, std::size_t part = 0,
              std::optional<std::uint64_t> edge = {});
    // If the run's words name one of its queues, the view shows them, and does not seem to wait for items.
    void note_refusal(const QString &message);
    void clear();

    bool is_frozen() const { return is_frozen_; }
    void set_frozen(bool is_frozen);
    // A held view keeps its picture, as a frozen one does, but still waits for its single shot.
    void set_held(bool is_held);
    bool is_armed() const { return spec_.settings.mode == "single" && instrument_ && !spent_ && !is_frozen_; }
    void arm();

    QString fault() const;
    QWidget *display() const; // It is null until there is something to show.
    QString summary() const;
    std::string csv() const;

signals:
    void changed(); // The spec, or what the instrument was told, is different.
    void fed();
    void wanted_changed();
    void picked(const QString &name, double value);

private:
    ViewSpec with_facts() const;
    bool can_pick() const;
    void refresh();
    void rebuild();
    void show_last();

    ViewSpec spec_, shown_;
    std::vector<streams::Stream> streams_;
    std::vector<LiveNumber> live_;
    bool knows_live_ = false;
    std::unique_ptr<Instrument> instrument_;
    Sweep last_, coming_;
    QString refusal_;
    std::optional<Request>
        spent_; // This request has had its single shot, and a different one would take another.
    int shot_ = 0;
    bool is_fed_ = false, is_frozen_ = false, is_held_ = false, is_probe_outdated_ = false;
};

} // namespace danbi::studio
