// One signal against another, paired by time.
#include "app/studio/viewers/instruments/signal_instrument.h"

#include <cmath>

namespace danbi::studio {
namespace {

class XyPlot : public TimedInstrument {
public:
    explicit XyPlot(const ViewSpec &spec) : TimedInstrument(spec, spec.settings.points) {}

    void write(Csv &csv) const override
    {
        csv.text(x_.name.isEmpty() ? "x" : x_.name).text(y_.name.isEmpty() ? "y" : y_.name).end_row();
        for (const auto &[across, up] : pairs_)
            csv.number(x_.exact(across)).number(y_.exact(up)).end_row();
    }

private:
    void redraw() override
    {
        const double length = held_length(), from = static_cast<double>(window_.end()) - length;
        const Stretch shown = stretch(from, length);
        x_ = shown.traces[0];
        y_ = shown.traces[shown.traces.size() > shown.own ? shown.own : shown.own > 1 ? 1 : 0];
        if (shown.traces.size() == 1) {
            x_.start += x_.step;
            x_.name = Plot::tr("%1 before").arg(y_.name.isEmpty() ? Plot::tr("value") : y_.name);
        }
        Trace points;
        pairs_.clear();
        not_finite_ = 0;
        for (std::size_t i = 0; i < x_.values.size(); ++i) {
            const double place = std::round((x_.x(i) - y_.start) / y_.step);
            if (const bool has_partner = place >= 0 && place < static_cast<double>(y_.values.size());
                !has_partner)
                continue;
            pairs_.emplace_back(i, static_cast<std::size_t>(place));
            points.xs.push_back(x_.values[i]);
            points.values.push_back(y_.values[pairs_.back().second]);
            not_finite_ += std::isfinite(points.xs.back()) && std::isfinite(points.values.back()) ? 0 : 1;
        }
        state_ = span_text(static_cast<std::uint64_t>(from), window_.end() - 1) + shown.note;
        plot_.present({.traces = {std::move(points)},
                       .x = {.title = x_.name},
                       .y = {.title = y_.name},
                       .style = settings_.lines ? TraceStyle::path : TraceStyle::dots,
                       .x_range = fixed_range(),
                       .y_range = fixed_range(),
                       .is_square = fixed_range().has_value()});
    }

    QString describe() const override { return state_; }

    Trace x_, y_;
    std::vector<std::pair<std::size_t, std::size_t>> pairs_;
    QString state_;
};

} // namespace

std::unique_ptr<Instrument> make_xy(const ViewSpec &spec)
{
    return std::make_unique<XyPlot>(spec);
}

} // namespace danbi::studio
