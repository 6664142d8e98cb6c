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

enum class ViewKind { scope, spectrum, histogram, image, text };
inline constexpr std::array view_kinds{ViewKind::scope, ViewKind::spectrum, ViewKind::histogram,
                                       ViewKind::image, ViewKind::text};

QString title_of(ViewKind kind);

// An image needs pixels, so not a record of unlike fields. The others take anything.
bool fits(ViewKind kind, const ItemShape &shape);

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
    bool trigger = false;

    bool operator==(const ViewSettings &) const = default;
};

struct NumberSetting {
    const char *name; // as in the manifest
    QString label;
    double ViewSettings::*member;
    double least, most;
    bool is_whole = true;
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

    bool operator==(const ViewSpec &) const = default;
};

// Gives `spec` with the stream's facts in place of the settings that follow them.
ViewSpec following(ViewSpec spec, const streams::Stream &stream);

// One for each kernel of the view pack. `overrides` are the parameters that the run is given.
std::vector<ViewSpec> planned_views(const graphs::Plan &plan, const QMap<QString, QString> &overrides);

ViewSpec probe_view(const graphs::Plan &plan, const graphs::PlanQueue &queue, ViewKind kind);

} // namespace danbi::studio
