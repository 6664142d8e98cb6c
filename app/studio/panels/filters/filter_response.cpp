#include "app/studio/panels/filters/filter_response.h"

#include "app/services/filter_designs/designs.h"

#include <fmt/core.h>
#include <kissfft/kissfft.hh>

#include <algorithm>
#include <bit>
#include <numbers>

namespace danbi::studio {
namespace {

using Complex = std::complex<double>;

constexpr std::size_t most_plotted_taps = 1 << 16; // More would hold up each keystroke.
constexpr std::size_t fewest_bins = 1 << 14, bins_per_tap = 4;
constexpr std::size_t section_row = 6;

struct NoResponse {
    std::string reason;
    bool is_refusal = true;
};

NoResponse awaiting(const std::string &name)
{
    return {fmt::format("the plot needs the value of {}, which is at fault or not known before a run", name),
            false};
}

const graphs::Value &known_value(const FilterSettings &settings, const std::string &name)
{
    if (settings[name].is_none() && settings.values.contains(name))
        throw awaiting(name);
    return settings[name];
}

// Lends the settings to a design in C, through which nothing may be thrown.
class DesignCall {
public:
    explicit DesignCall(const FilterSettings &settings) : settings_(settings) {}

    void run(const std::function<void(const filter_request *)> &design)
    {
        const filter_request request{
            .context = this,
            .number =
                [](void *call, const char *name) {
                    const graphs::Value &value = static_cast<DesignCall *>(call)->read(name);
                    return value.boolean() ? 1 : value.real();
                },
            .text =
                [](void *call, const char *name) {
                    return static_cast<DesignCall *>(call)->read(name).string().c_str();
                },
            .refuse = [](void *call,
                         const char *reason) { static_cast<DesignCall *>(call)->refusal_ = reason; },
            .rate = settings_.rate()};
        known_value(settings_, "sample_rate");
        known_value(settings_, "nominal_rate");
        design(&request);
        if (!unknown_.empty())
            throw awaiting(unknown_);
        if (!refusal_.empty())
            throw NoResponse{refusal_};
    }

private:
    const graphs::Value &read(const std::string &name)
    {
        if (settings_[name].is_none() && unknown_.empty())
            unknown_ = name;
        return settings_[name];
    }

    const FilterSettings &settings_;
    std::string unknown_, refusal_;
};

bool has_design(const FilterSettings &settings)
{
    const std::string &design = known_value(settings, "design").string();
    return !design.empty() && design != "none";
}

std::vector<double> reals_in(const FilterSettings &settings, const std::string &name)
{
    std::vector<double> reals;
    for (const graphs::Value &item : known_value(settings, name).items())
        reals.push_back(item.real());
    return reals;
}

double as_decibels(double magnitude)
{
    return 20 * std::log10(std::max(magnitude, 1e-20));
}

// The Schur-Cohn test: each step takes one order away, and the last factor must stay below 1.
bool has_stable_poles(std::vector<double> a)
{
    constexpr double slack = 1e-9; // An integrator's pole lies on the circle, and is meant to.
    for (; a.size() > 1; a.pop_back()) {
        const double reflection = a.back() / a.front();
        if (std::abs(reflection) >= 1 + slack)
            return false;
        const std::vector<double> reversed(a.rbegin(), a.rend());
        for (std::size_t i = 0; i < a.size(); ++i) {
            const double reduced = a[i] - reflection * reversed[i];
            // With a factor of 1, every pole must lie on the circle. By Cohn's theorem, the coefficients are
            // then symmetric, and no zero of the derivative lies outside.
            if (std::abs(reflection) <= 1 - slack)
                a[i] = reduced / (1 - reflection * reflection);
            else if (std::abs(reduced) > 1e-6 * (std::abs(a[i]) + std::abs(reversed.back())))
                return false;
            else
                a[i] *= static_cast<double>(a.size() - 1 - i);
        }
    }
    return true;
}

} // namespace

FilterResponse::FilterResponse(const FilterSettings &settings) : rate_(settings.rate())
{
    try {
        settings.values.contains("taps") ? make_taps(settings) : make_sections(settings);
    } catch (const NoResponse &none) {
        fault_ = none.reason;
        is_refused_ = none.is_refusal;
    }
}

void FilterResponse::make_taps(const FilterSettings &settings)
{
    const std::vector<graphs::Value> &listed = known_value(settings, "taps").items();
    const bool is_designed = has_design(settings);
    if (is_designed && !listed.empty())
        throw NoResponse{"both taps and a design are set: keep one"};
    const auto length =
        is_designed ? static_cast<std::size_t>(known_value(settings, "length").real()) : listed.size();
    if (length == 0)
        throw NoResponse{settings.values.contains("design") ? "choose a design, or list the taps"
                                                            : "list the taps",
                         false};
    if (length > most_plotted_taps)
        throw NoResponse{fmt::format("{} taps are too many to plot", length), false};

    std::vector<Complex> taps;
    taps.reserve(listed.size());
    for (const graphs::Value &tap : listed)
        taps.push_back(tap.items().size() == 2 ? Complex(tap.items()[0].real(), tap.items()[1].real())
                                               : Complex(tap.real()));
    if (is_designed) {
        std::vector<double> designed(length);
        DesignCall(settings).run(
            [&](const filter_request *request) { design_filter_taps(request, designed.data(), length); });
        taps.assign(designed.begin(), designed.end());
    }
    if (!known_value(settings, "newest_first").boolean())
        std::ranges::reverse(taps);
    const double gain = settings.values.contains("gain") ? known_value(settings, "gain").real() : 1;
    for (Complex &tap : taps)
        tap *= gain;
    transform(std::move(taps));
}

void FilterResponse::transform(std::vector<Complex> taps)
{
    taps_ = taps.size();
    taps.resize(std::max(fewest_bins, std::bit_ceil(bins_per_tap * taps_)));
    std::vector<Complex> spectrum(taps.size());
    kissfft<double>(taps.size(), false).transform(taps.data(), spectrum.data());
    magnitudes_.resize(spectrum.size());
    std::ranges::transform(spectrum, magnitudes_.begin(), [](Complex each) { return std::abs(each); });
}

void FilterResponse::make_sections(const FilterSettings &settings)
{
    std::vector<double> rows = reals_in(settings, "sections");
    const Section listed{reals_in(settings, "b"), reals_in(settings, "a")};
    const bool has_coefficients = !listed.b.empty() || !listed.a.empty();
    const bool is_designed = settings.kernel != "iir" || has_design(settings);
    const int ways = int{has_coefficients} + int{!rows.empty()} + int{is_designed};
    if (ways != 1)
        throw NoResponse{"set exactly one of these: design, b and a, or sections", ways > 1};
    if (rows.size() % section_row != 0)
        throw NoResponse{fmt::format("sections has {} numbers, but each section takes 6", rows.size())};
    if (is_designed)
        DesignCall(settings).run([&](const filter_request *request) {
            rows.resize(section_row * most_filter_sections);
            rows.resize(section_row * design_filter_sections(settings.kernel.c_str(), request, rows.data()));
        });

    std::vector<Section> sections(has_coefficients ? 1 : 0, listed);
    for (auto row = rows.begin(); row != rows.end(); row += section_row)
        sections.push_back({{row, row + 3}, {row + 3, row + section_row}});
    for (const Section &section : sections)
        if (section.b.empty() || section.a.empty() || section.a[0] == 0)
            throw NoResponse{"b and a each need a coefficient, and the first of a cannot be 0"};
    sections_ = std::move(sections);
}

bool FilterResponse::is_unstable() const
{
    return !std::ranges::all_of(sections_, has_stable_poles, &Section::a);
}

std::size_t FilterResponse::order() const
{
    const auto degree = [](const std::vector<double> &factors) {
        std::size_t highest = factors.size() - 1;
        while (highest > 0 && factors[highest] == 0)
            --highest;
        return highest;
    };
    std::size_t sum = 0;
    for (const Section &section : sections_)
        sum += std::max(degree(section.b), degree(section.a));
    return sum;
}

// The number of bins is a power of two, so a negative index wraps around to its frequency.
double FilterResponse::bin(std::int64_t index) const
{
    return magnitudes_[static_cast<std::size_t>(index) % magnitudes_.size()];
}

double FilterResponse::decibels(double frequency) const
{
    if (!magnitudes_.empty()) {
        const double place = frequency / rate_ * static_cast<double>(magnitudes_.size());
        const auto below = static_cast<std::int64_t>(std::floor(place));
        return as_decibels(std::lerp(bin(below), bin(below + 1), place - std::floor(place)));
    }
    const Complex z = std::polar(1.0, 2 * std::numbers::pi * frequency / rate_);
    const auto magnitude = [z](const std::vector<double> &factors) {
        Complex sum;
        for (const double factor : factors)
            sum = sum * z + factor;
        return std::abs(sum);
    };
    double product = 1;
    for (const Section &section : sections_)
        product *= magnitude(section.b) / magnitude(section.a);
    return as_decibels(product);
}

double FilterResponse::highest_decibels(double from, double to) const
{
    const double bins_per_hertz = static_cast<double>(magnitudes_.size()) / rate_;
    const auto first = static_cast<std::int64_t>(std::ceil(from * bins_per_hertz));
    const auto end = static_cast<std::int64_t>(std::ceil(to * bins_per_hertz));
    if (end - first < 2)
        return decibels((from + to) / 2);
    double highest = 0;
    for (std::int64_t index = first; index < end; ++index)
        highest = std::max(highest, bin(index));
    return as_decibels(highest);
}

} // namespace danbi::studio
