// What one view shows and how. The view pack's kernels and the user's probes both come down to this.
#pragma once

#include "app/studio/viewers/channels.h"
#include "runtime/src/base/stream_facts.h"

#include <QMap>

#include <array>
#include <optional>

namespace danbi::graphs {
struct Plan;
struct PlanQueue;
} // namespace danbi::graphs

namespace danbi::studio {

enum class ViewKind {
    scope,
    spectrum,
    histogram,
    image,
    text,
    waterfall,
    constellation,
    eye,
    meter,
    number,
    xy
};
inline constexpr std::array view_kinds{ViewKind::scope,         ViewKind::spectrum, ViewKind::histogram,
                                       ViewKind::image,         ViewKind::text,     ViewKind::waterfall,
                                       ViewKind::constellation, ViewKind::eye,      ViewKind::meter,
                                       ViewKind::number,        ViewKind::xy};

QString title_of(ViewKind kind);

// An image needs pixels, so not a record of unlike fields. The others take anything.
bool fits(ViewKind kind, const ItemShape &shape);

bool shows_frequencies(ViewKind kind);
std::size_t most_queues(ViewKind kind);

// The parameters of the view pack, with its defaults. Those that describe the stream follow it while they are
// 0.
struct ViewSettings {
    QString field;
    double points = 1024;
    double sample_rate = 0;
    double centre_frequency = 0;
    double average = 8;
    double bins = 64;
    double width = 0;
    double height = 0;
    double channels = 0;
    double minimum = 0, maximum = 0;

    bool trigger = false;
    QString mode = "auto";
    double level = 0;
    QString slope = "rising";
    double hysteresis = 0;
    double pre_trigger = 0.1;
    double trigger_channel = 0;

    double rows = 256, row_rate = 25;
    double samples_per_symbol = 1, offset = 0, sweeps = 100;
    bool lines = true;
    QString unit;
    double digits = 6;
    QString scale = "dBFS";
    double hold = 2;
    QString plot, click_sets;
    bool click_relative = false;
    std::optional<double> marked; // The run gives this: the value of the parameter that a click sets.

    // Gives the frequency at which the parameter that a click sets is 0.
    double click_origin() const { return click_relative && sample_rate > 0 ? centre_frequency : 0; }
    bool waits_for_edge() const { return mode != "auto"; }
    bool is_triggered() const { return trigger || waits_for_edge(); }
    bool operator==(const ViewSettings &) const = default;
};

struct NumberSetting {
    enum class Role { plain, range, trigger };

    const char *name; // as in the manifest
    QString label;
    double ViewSettings::*member;
    double least, most;
    bool is_whole = true;
    Role role = Role::plain;
    std::optional<streams::Property> follows;

    void set(ViewSettings &settings, double value) const; // the nearest that is allowed
};

std::vector<NumberSetting> number_settings(ViewKind kind);

struct ViewSpec {
    ViewKind kind = ViewKind::scope;
    bool is_probe = false;
    QString title;
    std::string queue; // the run's name for its reading end
    ItemShape shape;
    ViewSettings settings;
    // These queues share the plot. Of their settings, only the field, channels and rate count.
    std::vector<ViewSpec> others;

    QString short_title() const { return title.section(" → ", 0, 0); }
    bool operator==(const ViewSpec &) const = default;
};

// Gives `spec` as another kind of view, with the settings that still make sense.
ViewSpec shown_as(ViewSpec spec, ViewKind kind);

// Gives `spec` with the stream's facts in place of the settings that follow them.
ViewSpec following(ViewSpec spec, const streams::Stream &stream);

// One for each kernel of the view pack, or for each plot that several share. `overrides` are the parameters
// that the run was given, or has been set to since.
std::vector<ViewSpec> planned_views(const graphs::Plan &plan, const QMap<QString, QString> &overrides);

ViewSpec probe_view(const graphs::Plan &plan, const graphs::PlanQueue &queue, ViewKind kind);

} // namespace danbi::studio
