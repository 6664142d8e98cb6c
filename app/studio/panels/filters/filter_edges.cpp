#include "app/studio/panels/filters/filter_edges.h"

#include "app/studio/panels/plot/axis.h"

#include <algorithm>
#include <numbers>

namespace danbi::studio {
namespace {

bool has_gain(const std::string &design)
{
    return design == "peaking" || design.ends_with("_shelf");
}

std::vector<std::string> frequency_params(const FilterSettings &settings)
{
    const std::string &design = settings["design"].string();
    const bool is_band = design.starts_with("band");
    if (settings["pass_edge"].real() + settings["stop_edge"].real() > 0) {
        if (is_band)
            return {"pass_edge", "stop_edge", "upper_pass_edge", "upper_stop_edge"};
        return {"pass_edge", "stop_edge"};
    }
    if (is_band)
        return {"cutoff", "upper_cutoff"};
    if (design == "none" || design == "average" || design == "root_raised_cosine")
        return {};
    return {"cutoff"};
}

// Gives where the analogue filter that a recursive one is made from has this frequency.
double analogue_frequency(double frequency, double rate)
{
    return std::tan(std::numbers::pi * frequency / rate);
}

// A band's ends lie at r and 1 / r times its middle, where r - 1 / r is 1 / q.
FilterEdge edge_for_q(const FilterSettings &settings)
{
    const double rate = settings.rate(), middle = settings["cutoff"].real();
    const double half = 1 / (2 * settings["q"].real()), ratio = half + std::hypot(half, 1);
    return {.param = "q",
            .frequency = std::atan(ratio * analogue_frequency(middle, rate)) / std::numbers::pi * rate,
            .lowest = middle,
            .highest = rate / 2};
}

} // namespace

std::vector<FilterEdge> edges_of(const FilterSettings &settings, const FilterResponse &response)
{
    const std::string &design = settings["design"].string();
    const bool is_sound = response.fault().empty();
    std::vector<FilterEdge> edges;
    if (!is_sound && !response.is_refused())
        return edges;
    for (const std::string &name : frequency_params(settings))
        if (settings[name].is_number())
            edges.push_back(
                {.param = name, .frequency = settings[name].real(), .highest = settings.rate() / 2});
    // The edges of a refused design may have to pass each other.
    if (!is_sound)
        return edges;
    std::ranges::stable_sort(edges, {}, &FilterEdge::frequency);
    for (std::size_t i = 1; i < edges.size(); ++i) {
        edges[i].lowest = edges[i - 1].frequency;
        edges[i - 1].highest = edges[i].frequency;
    }
    if (has_gain(design) || design == "notch" || design == "allpass")
        edges.push_back(edge_for_q(settings));
    for (FilterEdge &edge : edges)
        edge.decibels = response.decibels(edge.frequency);
    if (has_gain(design)) {
        edges[0].gain_param = "gain_db";
        edges[0].decibels = settings["gain_db"].real();
    }
    return edges;
}

double value_for_edge(const FilterSettings &settings, const FilterEdge &edge, double frequency,
                      double resolution)
{
    const double gap = std::min(resolution, (edge.highest - edge.lowest) / 4);
    frequency = std::clamp(frequency, edge.lowest + gap, edge.highest - gap);
    if (edge.param != "q")
        return rounded_to(frequency, gap);
    const double ratio =
        analogue_frequency(frequency, settings.rate()) / analogue_frequency(edge.lowest, settings.rate());
    const double q = 1 / (ratio - 1 / ratio);
    return rounded_to(q, q / 100);
}

} // namespace danbi::studio
