// Finds the views in a plan, and computes their parameters as the run does.
#include "app/studio/viewers/view_spec.h"

#include "app/studio/document/strings.h"
#include "graphs/analysis/override.h"
#include "graphs/analysis/plan.h"
#include "graphs/model/lookup.h"

#include <QObject>

#include <cmath>
#include <map>

namespace danbi::studio {
namespace {

constexpr std::array function_names{
    "view_scope",         "view_spectrum", "view_histogram", "view_image",  "view_text", "view_waterfall",
    "view_constellation", "view_eye",      "view_meter",     "view_number", "view_xy"};

void set_by_name(ViewSettings &settings, ViewKind kind, const std::string &name, const graphs::Value &value)
{
    using S = ViewSettings;
    static const std::map<std::string, QString S::*> texts{
        {"field", &S::field}, {"mode", &S::mode}, {"slope", &S::slope},          {"unit", &S::unit},
        {"scale", &S::scale}, {"plot", &S::plot}, {"click_sets", &S::click_sets}};
    static const std::map<std::string, bool S::*> flags{
        {"trigger", &S::trigger}, {"lines", &S::lines}, {"click_relative", &S::click_relative}};
    if (texts.contains(name))
        settings.*texts.at(name) = qt(value.string());
    if (flags.contains(name))
        settings.*flags.at(name) = value.boolean();
    for (const NumberSetting &setting : number_settings(kind))
        if (name == setting.name && value.is_number())
            setting.set(settings, value.real());
}

ViewSettings settings_of(const graphs::Plan &plan, const graphs::PlanKernel &kernel, ViewKind kind,
                         const QMap<QString, QString> &overrides)
{
    std::string fault; // the run reports it
    const auto value_of = [&](const std::string &name) {
        const graphs::PlanParam *param = graphs::find_name(plan.params, name);
        if (param && overrides.contains(qt(name)))
            return graphs::parse_override(overrides[qt(name)].toStdString(), param->type, fault);
        return param ? param->value : graphs::Value();
    };
    ViewSettings settings;
    for (std::size_t i = 0; i < kernel.params.size(); ++i) {
        const graphs::PlanField &param = plan.functions[kernel.function].params[i];
        const QString own_name = qt(kernel.name + '.' + param.name);
        // An unset parameter that follows the stream has no value here, and so stays 0.
        set_by_name(settings, kind, param.name,
                    overrides.contains(own_name)
                        ? graphs::parse_override(overrides[own_name].toStdString(), param.type, fault)
                        : graphs::evaluate(kernel.params[i], value_of, fault));
    }
    return settings;
}

} // namespace

QString title_of(ViewKind kind)
{
    const QStringList titles{
        QObject::tr("Scope"),         QObject::tr("Spectrum"),    QObject::tr("Histogram"),
        QObject::tr("Image"),         QObject::tr("Text"),        QObject::tr("Waterfall"),
        QObject::tr("Constellation"), QObject::tr("Eye Diagram"), QObject::tr("Meter"),
        QObject::tr("Number"),        QObject::tr("XY Plot")};
    return titles[static_cast<int>(kind)];
}

bool fits(ViewKind kind, const ItemShape &shape)
{
    const auto is_like_the_first = [&](const Channel &each) { return each.type == shape.channels[0].type; };
    return !(kind == ViewKind::text ? shape.columns : shape.channels).empty() &&
           (kind != ViewKind::image || std::ranges::all_of(shape.columns, is_like_the_first));
}

bool shows_frequencies(ViewKind kind)
{
    return kind == ViewKind::spectrum || kind == ViewKind::waterfall;
}

std::size_t most_queues(ViewKind kind)
{
    return kind == ViewKind::scope ? 8 : kind == ViewKind::xy ? 2 : 1;
}

void NumberSetting::set(ViewSettings &settings, double value) const
{
    if (!std::isnan(value))
        settings.*member = std::clamp(is_whole ? std::round(value) : value, least, most);
}

std::vector<NumberSetting> number_settings(ViewKind kind)
{
    using S = ViewSettings;
    constexpr double highest_frequency = 1e15;
    const auto fact = [](streams::Property property, const QString &label, double S::*member, double least,
                         double most) {
        // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the keys are literals
        const char *key = streams::key_of(property).data();
        return NumberSetting{
            key,     label, member, least, most, !streams::is_frequency(property), NumberSetting::Role::plain,
            property};
    };
    using enum streams::Property;
    const NumberSetting rate =
        fact(sample_rate, QObject::tr("Sample rate"), &S::sample_rate, 0, highest_frequency);
    const NumberSetting frame =
        fact(channels, QObject::tr("Channels"), &S::channels, 0, kind == ViewKind::image ? 4 : 1 << 16);
    const NumberSetting centre = fact(centre_frequency, QObject::tr("Centre"), &S::centre_frequency,
                                      -highest_frequency, highest_frequency);
    using Role = NumberSetting::Role;
    constexpr double any = std::numeric_limits<double>::max();
    const NumberSetting low{"minimum", QObject::tr("Minimum"), &S::minimum, -any, any, false, Role::range};
    const NumberSetting high{"maximum", QObject::tr("Maximum"), &S::maximum, -any, any, false, Role::range};
    const NumberSetting symbol{
        "samples_per_symbol", QObject::tr("Per symbol"), &S::samples_per_symbol, 1, 4096, false};
    const NumberSetting offset{"offset", QObject::tr("Offset"), &S::offset, 0, 4096, false};
    const auto points = [](double least, double most) {
        return NumberSetting{"points", QObject::tr("Points"), &S::points, least, most};
    };
    switch (kind) {
    case ViewKind::scope:
        return {{"level", QObject::tr("Level"), &S::level, -any, any, false, Role::trigger},
                {"hysteresis", QObject::tr("Hysteresis"), &S::hysteresis, 0, any, false, Role::trigger},
                {"pre_trigger", QObject::tr("Share before"), &S::pre_trigger, 0, 1, false, Role::trigger},
                {"trigger_channel", QObject::tr("On channel"), &S::trigger_channel, 0, 1 << 16, true,
                 Role::trigger},
                points(2, 1 << 18),
                low,
                high,
                rate,
                frame};
    case ViewKind::spectrum:
        return {points(8, 1 << 16),
                {"average", QObject::tr("Average"), &S::average, 1, 10000},
                low,
                high,
                rate,
                centre,
                frame};
    case ViewKind::waterfall:
        return {points(8, 1 << 16),
                {"rows", QObject::tr("Rows"), &S::rows, 8, 2048},
                {"row_rate", QObject::tr("Rows a second"), &S::row_rate, 0.001, 1e5, false},
                low,
                high,
                rate,
                centre,
                frame};
    case ViewKind::histogram:
        return {{"bins", QObject::tr("Bins"), &S::bins, 4, 4096}, frame};
    case ViewKind::image:
        return {fact(width, QObject::tr("Width"), &S::width, 0, 1 << 14),
                fact(height, QObject::tr("Height"), &S::height, 0, 1 << 14), frame};
    case ViewKind::constellation:
        return {points(2, 1 << 18), symbol, offset, low, high, frame};
    case ViewKind::eye:
        return {symbol, offset, {"sweeps", QObject::tr("Sweeps"), &S::sweeps, 1, 1000}, low, high, frame};
    case ViewKind::meter:
        return {{"hold", QObject::tr("Hold, seconds"), &S::hold, 0, 1e6, false}, low, high, rate, frame};
    case ViewKind::number:
        return {{"digits", QObject::tr("Digits"), &S::digits, 1, 17}, frame};
    case ViewKind::xy:
        return {points(2, 1 << 14), low, high, rate, frame};
    default:
        return {};
    }
}

ViewSpec shown_as(ViewSpec spec, ViewKind kind)
{
    constexpr double usual_symbol = 8;
    ViewSettings &settings = spec.settings;
    if (kind != spec.kind && !(shows_frequencies(kind) && shows_frequencies(spec.kind)))
        settings.minimum = settings.maximum = 0;
    if (kind != ViewKind::scope)
        settings.mode = "auto";
    if (kind == ViewKind::eye && settings.samples_per_symbol == 1)
        settings.samples_per_symbol = usual_symbol;
    for (const NumberSetting &setting : number_settings(kind))
        setting.set(settings, settings.*setting.member);
    spec.kind = kind;
    for (ViewSpec &other : spec.others)
        other.kind = kind;
    return spec;
}

ViewSpec following(ViewSpec spec, const streams::Stream &stream)
{
    streams::Stream facts = stream;
    double &channels = facts[streams::Property::channels].value;
    // Typed channels keep the items a second. An image counts numbers in a pixel, of which one item may hold
    // all.
    if (spec.settings.channels > 0)
        facts[streams::Property::sample_rate].value *= std::max(channels, 1.0) / spec.settings.channels;
    if (spec.kind == ViewKind::image && channels == 1)
        channels = 0;
    for (const NumberSetting &setting : number_settings(spec.kind))
        if (setting.follows && spec.settings.*setting.member == 0)
            setting.set(spec.settings, facts[*setting.follows].value);
    return spec;
}

std::vector<ViewSpec> planned_views(const graphs::Plan &plan, const QMap<QString, QString> &overrides)
{
    std::vector<ViewSpec> views;
    for (const graphs::PlanKernel &kernel : plan.kernels) {
        const graphs::PlanFunction &function = plan.functions[kernel.function];
        const auto known = std::ranges::find(function_names, function.name);
        if (function.pack != "view" || known == function_names.end() || function.inputs.size() != 1)
            continue;
        const ViewKind kind = view_kinds[known - function_names.begin()];
        const ViewSpec spec{.kind = kind,
                            .title = qt(kernel.name),
                            .queue = kernel.name + '.' + function.inputs[0].name,
                            .shape = shape_of(function.inputs[0].type, plan.records),
                            .settings = settings_of(plan, kernel, kind, overrides)};
        const auto shared = std::ranges::find_if(views, [&](const ViewSpec &view) {
            return view.kind == kind && view.settings.plot == spec.settings.plot &&
                   !spec.settings.plot.isEmpty() && view.others.size() + 1 < most_queues(kind);
        });
        (shared == views.end() ? views : shared->others).push_back(spec);
    }
    return views;
}

ViewSpec probe_view(const graphs::Plan &plan, const graphs::PlanQueue &queue, ViewKind kind)
{
    return shown_as({.is_probe = true,
                     .title = qt(queue.from.text()) + " → " + qt(queue.to.text()),
                     .queue = queue.to.text(),
                     .shape = shape_of(queue.type, plan.records)},
                    kind);
}

} // namespace danbi::studio
