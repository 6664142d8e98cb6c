#include "app/studio/viewers/request.h"

#include <cmath>

namespace danbi::studio {
namespace {

std::string request_number(double number)
{
    return streams::number_text(number, 17);
}

std::string source_of(const ViewSpec &spec)
{
    return spec.queue + ' ' + request_number(spec.settings.channels) + ' ' +
           request_number(spec.settings.sample_rate);
}

std::string edge_of(const ViewSettings &settings, const Channel &watched, double before)
{
    const double away = settings.slope == "rising" ? -settings.hysteresis : settings.hysteresis;
    std::string words;
    for (const double count : {before, settings.trigger_channel, static_cast<double>(watched.offset),
                               static_cast<double>(watched.count), static_cast<double>(watched.step)})
        words += request_number(count) + ' ';
    return words + std::string(watched.type->name) + ' ' + settings.slope.toStdString() + ' ' +
           request_number(settings.level) + ' ' + request_number(settings.level + away);
}

} // namespace

Request probe_request(const std::string &queue, Catch wanted)
{
    return {"probe", queue + ' ' + std::to_string(wanted.count) + ' ' + std::to_string(wanted.align)};
}

bool needs_sweep(const ViewSpec &spec)
{
    return (!spec.others.empty() && most_queues(spec.kind) > 1) ||
           (spec.kind == ViewKind::scope && spec.settings.waits_for_edge());
}

Request sweep_request(const ViewSpec &spec)
{
    const ViewSettings &settings = spec.settings;
    const std::vector<Channel> channels = spec.shape.channels_of(settings.field);
    const double length =
        settings.points / static_cast<double>(std::ranges::max(channels, {}, &Channel::count).count);
    const bool is_triggered = spec.kind == ViewKind::scope && settings.is_triggered();
    const bool waits = is_triggered && settings.waits_for_edge();
    // The edge lies between two frames, so the plot reaches one further at each end. An automatic trigger is
    // sought in the editor, which needs room to choose.
    const double frames = waits ? std::ceil(length) + 2 : std::ceil(length) * (is_triggered ? 2 : 1);
    std::string words = request_number(frames) + ' ' + source_of(spec);
    for (std::size_t i = 0; i < std::min(spec.others.size(), most_queues(spec.kind) - 1); ++i)
        words += " and " + source_of(spec.others[i]);
    if (!waits)
        return {"sweep", words + " free"};
    return {"sweep",
            words + ' ' + settings.mode.toStdString() + ' ' +
                edge_of(settings, channels[0].real_parts()[0], std::ceil(settings.pre_trigger * length) + 1)};
}

} // namespace danbi::studio
