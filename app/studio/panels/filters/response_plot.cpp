// The curve and its scales. response_plot_input.cpp has the grips.
#include "app/studio/panels/filters/response_plot.h"

#include "app/studio/canvas/theme.h"
#include "app/studio/document/strings.h"
#include "app/studio/panels/widgets/labels.h"

#include <QLabel>

namespace danbi::studio {
namespace {

constexpr int response_height = 168;
constexpr std::size_t curve_points = 1500;
constexpr double usual_decades = 3.4; // At 48 kHz, the axis then starts just below 10 Hz.

// Gives every power of ten, or every second or third, or also 2 and 5 times each if there is room.
std::vector<Tick> logarithmic_ticks(const Quantity &linear, Interval shown, double most)
{
    const double decades = shown.high - shown.low;
    const int stride = static_cast<int>(std::ceil(decades / std::max(most, 2.0)));
    const std::vector<double> factors = 3 * decades <= most ? std::vector{1.0, 2.0, 5.0} : std::vector{1.0};
    std::vector<Tick> ticks;
    if (decades < 1) {
        ticks = linear.ticks({std::pow(10, shown.low), std::pow(10, shown.high)}, most / 2);
        for (Tick &tick : ticks)
            tick.value = std::log10(tick.value);
        return ticks;
    }
    for (auto decade = static_cast<int>(std::floor(shown.high)); decade + 1 > shown.low; decade -= stride)
        for (const double factor : factors)
            if (const double value = factor * std::pow(10, decade); shown.holds(std::log10(value)))
                ticks.push_back(
                    {std::log10(value), linear.text(value, value).remove(" Hz").remove("Hz").remove(' ')});
    return ticks;
}

} // namespace

ResponsePlot::ResponsePlot() : fault_(paragraph({}))
{
    setAccessibleName(tr("Response"));
    setFixedHeight(response_height);
    setToolTip(plain_tooltip(tr("Drag a grip, or move it with the arrow keys. Space takes the next grip.")));
    fault_->setAlignment(Qt::AlignCenter);
    fault_->setAttribute(Qt::WA_TransparentForMouseEvents);
    vbox(this, {fault_}, {56, 30, 16, 28});
    begin_gesture();
}

void ResponsePlot::show_filter(const FilterSettings &settings)
{
    if (settings != settings_) {
        settings_ = settings;
        response_ = FilterResponse(settings_);
        edges_ = edges_of(settings_, response_);
        active_ = active_ < edges_.size() ? active_ : 0;
        if (edges_.empty())
            grab_.reset();
    }
    // The scale suits the filter, but never changes under a grip that is being moved.
    if (!is_scale_chosen_ && !hasFocus() && response_.fault().empty()) {
        const bool has_low_edge = !edges_.empty() && edges_.back().frequency < settings_.rate() / 50;
        is_logarithmic_ = response_.taps() == 0 || has_low_edge;
    }
    draw_response();
}

void ResponsePlot::choose_scale(bool is_logarithmic)
{
    is_logarithmic_ = is_logarithmic;
    is_scale_chosen_ = true;
    draw_response();
    show_part(*chart().x_range, *chart().y_range);
}

double ResponsePlot::x_of(double frequency) const
{
    return is_logarithmic_ ? std::log10(std::max(frequency, settings_.rate() * 1e-12)) : frequency;
}

double ResponsePlot::frequency_at(double x) const
{
    return is_logarithmic_ ? std::pow(10, x) : x;
}

Quantity ResponsePlot::frequency_axis() const
{
    Quantity linear{.unit = settings_.is_in_hertz() ? "Hz" : "", .takes_prefixes = settings_.is_in_hertz()};
    if (!is_logarithmic_)
        return linear;
    return {.unit = linear.unit,
            .spell = [linear](double x, double) { return linear.text(std::pow(10, x), std::pow(10, x - 2)); },
            .own_ticks = [this, linear](double most) { return logarithmic_ticks(linear, shown_x(), most); }};
}

Interval ResponsePlot::decibel_range(const std::vector<double> &curve) const
{
    if (!edges_.empty() && !edges_[0].gain_param.empty()) {
        const Interval used = finite_span(curve).with({edges_[0].decibels, edges_[0].decibels});
        const double reach = std::max(15.0, 5 * std::ceil((std::max(used.high, -used.low) + 3) / 5));
        return {-reach, reach};
    }
    const Interval used = finite_span(curve);
    if (used.is_empty())
        return {-100, 10};
    const double depth = std::max(100.0, settings_["attenuation"].real() + 30);
    const double top = 10 * std::round(used.high / 10);
    return {std::clamp(10 * std::floor(used.low / 10), top - depth, top - 10), top + 10};
}

void ResponsePlot::draw_response()
{
    const Theme &theme = Theme::current();
    const double nyquist = settings_.rate() / 2;
    Interval x{can_be_logarithmic() ? 0 : -nyquist, nyquist};
    if (is_logarithmic_) {
        x = {x_of(nyquist) - usual_decades, x_of(nyquist)};
        if (!edges_.empty() && edges_[0].frequency > 0)
            x.low = std::min(x.low, std::floor(x_of(edges_[0].frequency) - 0.3));
    }
    // A scale that followed the curve would run away from the pointer.
    if (grab_)
        x = chart().x_range.value_or(x);

    Trace curve{.start = x.low, .step = (x.high - x.low) / (curve_points - 1)};
    for (std::size_t i = 0; i < curve_points && response_.fault().empty(); ++i)
        curve.values.push_back(response_.highest_decibels(frequency_at(curve.x(i) - curve.step / 2),
                                                          frequency_at(curve.x(i) + curve.step / 2)));
    Chart next{.x = frequency_axis(),
               .y = {.unit = "dB", .takes_prefixes = false},
               .x_range = x,
               .y_range = grab_ ? chart().y_range : decibel_range(curve.values)};
    if (const double decimation = settings_["decimation"].real(); decimation > 1) {
        const QColor shade = with_alpha(theme.muted_text, 0.13);
        next.bands.push_back({{x_of(nyquist / decimation), x.high}, shade, tr("aliases")});
        if (!can_be_logarithmic())
            next.bands.push_back({{x.low, -nyquist / decimation}, shade, tr("aliases")});
    }
    next.traces.push_back(std::move(curve));
    present(std::move(next));

    QString fault = qt(response_.fault());
    if (response_.is_refused())
        fault = tr("Refused: %1.").arg(fault);
    else if (!fault.isEmpty())
        fault = fault.left(1).toUpper() + fault.mid(1) + '.';
    else if (response_.is_unstable())
        fault = tr("This filter is unstable: its output grows without bound.");
    fault_->setText(fault);
    fault_->setHidden(fault.isEmpty());
    set_text_color(fault_,
                   response_.is_refused() || response_.is_unstable() ? theme.error : theme.muted_text);
    setAccessibleDescription(fault.isEmpty() && !edges_.empty() ? edge_text(edges_[active_]) : fault);
}

} // namespace danbi::studio
