// Finds the views in a plan, and computes their parameters as the run does.
#include "app/studio/viewers/view_spec.h"

#include "app/studio/document/strings.h"
#include "graphs/analysis/override.h"
#include "graphs/analysis/plan.h"
#include "graphs/model/lookup.h"

#include <QObject>

#include <cmath>

namespace danbi::studio {
namespace {

constexpr std::array function_names{"view_scope", "view_spectrum", "view_histogram", "view_image",
                                    "view_text"};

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
        const std::string &name = plan.functions[kernel.function].params[i].name;
        // An unset parameter that follows the stream has no value here, and so stays 0.
        const graphs::Value value = graphs::evaluate(kernel.params[i], value_of, fault);
        if (name == "field")
            settings.field = qt(value.string());
        if (name == "trigger")
            settings.trigger = value.boolean();
        for (const NumberSetting &setting : number_settings(kind))
            if (name == setting.name && value.is_number())
                setting.set(settings, value.real());
    }
    return settings;
}

} // namespace

QString title_of(ViewKind kind)
{
    const QStringList titles{QObject::tr("Scope"), QObject::tr("Spectrum"), QObject::tr("Histogram"),
                             QObject::tr("Image"), QObject::tr("Text")};
    return titles[static_cast<int>(kind)];
}

bool fits(ViewKind kind, const ItemShape &shape)
{
    const auto is_like_the_first = [&](const Channel &each) { return each.type == shape.channels[0].type; };
    return !shape.channels.empty() &&
           (kind != ViewKind::image || std::ranges::all_of(shape.channels, is_like_the_first));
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
        return NumberSetting{streams::key_of(property).data(), label,   member, least, most,
                             !streams::is_frequency(property), property};
    };
    using enum streams::Property;
    const NumberSetting rate =
        fact(sample_rate, QObject::tr("Sample rate"), &S::sample_rate, 0, highest_frequency);
    const NumberSetting frame =
        fact(channels, QObject::tr("Channels"), &S::channels, 0, kind == ViewKind::image ? 4 : 1 << 16);
    switch (kind) {
    case ViewKind::scope:
        return {{"points", QObject::tr("Points"), &S::points, 2, 1 << 18}, rate, frame};
    case ViewKind::spectrum:
        return {{"points", QObject::tr("Points"), &S::points, 8, 1 << 16},
                rate,
                fact(centre_frequency, QObject::tr("Centre"), &S::centre_frequency, -highest_frequency,
                     highest_frequency),
                frame,
                {"average", QObject::tr("Average"), &S::average, 1, 10000}};
    case ViewKind::histogram:
        return {{"bins", QObject::tr("Bins"), &S::bins, 4, 4096}, frame};
    case ViewKind::image:
        return {fact(width, QObject::tr("Width"), &S::width, 0, 1 << 14),
                fact(height, QObject::tr("Height"), &S::height, 0, 1 << 14), frame};
    default:
        return {};
    }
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
        views.push_back({.kind = kind,
                         .title = qt(kernel.name),
                         .queue = kernel.name + '.' + function.inputs[0].name,
                         .shape = shape_of(function.inputs[0].type, plan.records),
                         .settings = settings_of(plan, kernel, kind, overrides)});
    }
    return views;
}

ViewSpec probe_view(const graphs::Plan &plan, const graphs::PlanQueue &queue, ViewKind kind)
{
    return {.kind = kind,
            .is_probe = true,
            .title = qt(queue.from.text()) + " → " + qt(queue.to.text()),
            .queue = queue.to.text(),
            .shape = shape_of(queue.type, plan.records)};
}

} // namespace danbi::studio
