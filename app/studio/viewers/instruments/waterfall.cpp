// Spectra over time, the latest at the top. The y axis counts rows, since a fast stream is seen only in
// pieces, and its ticks stand at the rows that hold round times.
#include "app/studio/canvas/theme.h"
#include "app/studio/viewers/instruments/frequency_instrument.h"
#include "app/studio/viewers/instruments/waterfall_image.h"

#include <QPainter>

namespace danbi::studio {
namespace {

class Waterfall final : public FrequencyInstrument, private Raster {
public:
    explicit Waterfall(const ViewSpec &spec)
        : FrequencyInstrument(spec, most_cells, 1),
          channel_(window_.channels()[0]),
          image_(std::min(static_cast<std::size_t>(settings_.rows), most_cells / points_)),
          sum_(points_)
    {}

    // A row must not mix two tunings.
    void adjust(const ViewSettings &settings) override
    {
        if (settings.centre_frequency != settings_.centre_frequency)
            finish_row();
        FrequencyInstrument::adjust(settings);
    }

    // Rows that were taken at another tuning come under a heading of their own.
    void write(Csv &csv) const override
    {
        std::optional<double> start;
        for (std::size_t age = image_.rows().size(); age-- > 0;) {
            const auto &row = image_.rows()[age];
            if (std::exchange(start, row.start) != row.start) {
                csv.text((has_rate() ? Plot::tr("seconds") : Plot::tr("samples")) + " / " +
                         frequency_title());
                for (std::size_t bin = 0; bin < row.decibels.size(); ++bin)
                    csv.place(row.start + row.step * static_cast<double>(bin));
                csv.end_row();
            }
            csv.place(row.time);
            for (const float level : row.decibels)
                csv.number(level);
            csv.end_row();
        }
    }

private:
    static constexpr std::size_t most_cells = 1 << 22;

    bool has_rate() const { return settings_.sample_rate > 0; }
    Quantity time() const { return {.unit = has_rate() ? "s" : "", .is_whole = !has_rate()}; }
    Interval levels() const { return fixed_range().value_or(levels_); }

    // After a gap the catch makes one row, so that rows keep their pace however fast the stream is.
    void take() override
    {
        const std::uint64_t first = window_.first() * channel_.count, end = window_.end() * channel_.count;
        const bool follows_gap = first > next_ && !image_.rows().empty();
        const double hop = has_rate() ? rate(channel_) / settings_.row_rate : 0;
        const auto is_due = [&] { return static_cast<double>(next_ - row_start_) >= hop; };
        if (image_.rows().empty())
            row_start_ = first;
        for (next_ = std::max(next_, first); next_ + points_ <= end;) {
            add_transform(next_, next_ + points_);
            next_ += points_;
            if (!follows_gap && is_due())
                finish_row();
        }
        // A stream that is shorter than a row still shows.
        if (image_.rows().empty() && transforms_ == 0)
            add_transform(first, end);
        if (image_.rows().empty() || is_due())
            finish_row();
    }

    void add_transform(std::uint64_t from, std::uint64_t to)
    {
        const std::vector<double> power = power_of(channel_, from, to);
        for (std::size_t i = 0; i < points_; ++i)
            sum_[i] += power[i];
        ++transforms_;
        seen_until_ = to;
    }

    void finish_row()
    {
        if (transforms_ == 0)
            return;
        for (double &power : sum_)
            power /= static_cast<double>(transforms_);
        Trace spectrum = trace_of(channel_, sum_);
        WaterfallRow row{static_cast<double>(seen_until_) / rate(channel_),
                         spectrum.start,
                         spectrum.step,
                         {spectrum.values.begin(), spectrum.values.end()}};
        const auto quartile = spectrum.values.begin() + std::ssize(spectrum.values) / 4;
        std::ranges::nth_element(spectrum.values, quartile);
        row.floor = static_cast<float>(*quartile);
        row.peak = std::ranges::max(row.decibels);
        image_.add(std::move(row));
        std::ranges::fill(sum_, 0);
        transforms_ = 0;
        row_start_ = next_;
    }

    // The colours run from the noise to the highest peak. They move only in large steps, so that the picture
    // is calm. Rows of silence do not count.
    void choose_levels()
    {
        constexpr double least_depth = 30, most_depth = 100, step = 5, tolerance = 8;
        double peak = -300, floors = 0, count = 0;
        for (const WaterfallRow &row : image_.rows())
            peak = std::max<double>(peak, row.peak);
        for (const WaterfallRow &row : image_.rows())
            if (row.peak > peak - most_depth) {
                floors += std::max<double>(row.floor, peak - most_depth);
                ++count;
            }
        const double low = count > 0 ? floors / count : peak, high = std::max(peak, low + least_depth);
        if (std::abs(low - levels_.low) > tolerance || std::abs(high - levels_.high) > tolerance)
            levels_ = {std::floor(low / step) * step, std::ceil(high / step) * step};
    }

    std::vector<Tick> time_ticks(double most) const
    {
        const std::deque<WaterfallRow> &rows = image_.rows();
        const double apart = static_cast<double>(image_.most_rows()) / std::max(most, 1.0);
        std::vector<Tick> ticks;
        if (rows.size() < 2)
            return ticks;
        for (Tick tick :
             time().ticks({rows.back().time, rows.front().time}, static_cast<double>(rows.size()) / apart)) {
            const auto older = std::ranges::partition_point(
                rows, [&](const WaterfallRow &row) { return row.time > tick.value; });
            tick.value = -static_cast<double>(older - rows.begin());
            if (ticks.empty() || tick.value - ticks.back().value > apart / 2)
                ticks.push_back(tick);
        }
        return ticks;
    }

    void redraw() override
    {
        choose_levels();
        const Trace bins = trace_of(channel_, sum_);
        present({.y = {.own_ticks = [this](double most) { return time_ticks(most); }},
                 .x_range = Interval{bins.start, bins.x(bins.values.size() - 1)},
                 .y_range = Interval{-static_cast<double>(image_.most_rows()), 0},
                 .raster = this});
    }

    QString describe() const override
    {
        const std::deque<WaterfallRow> &rows = image_.rows();
        const double length = rows.at(0).time - rows.back().time, bin = rows[0].step;
        const QString text = Plot::tr("Bins of %1").arg(frequency().text(bin, bin / 100));
        return length > 0 ? text + Plot::tr(" · %L1 rows in %2%3")
                                       .arg(rows.size())
                                       .arg(time().text(length, has_rate() ? length / 30 : 1),
                                            has_rate() ? QString() : Plot::tr(" samples"))
                          : text;
    }

    void draw(QPainter &painter, const PlotArea &area) override { image_.draw(painter, area, levels()); }

    void draw_key(QPainter &painter, const QRectF &row) const override
    {
        constexpr double widest = 120, gap = 6;
        const QString low = decibels().text(levels().low, 1), high = decibels().text(levels().high, 1);
        const QFontMetricsF metrics(painter.font());
        const double left = row.left() + metrics.horizontalAdvance(low) + gap;
        const double width = std::min(widest, row.right() - left - gap - metrics.horizontalAdvance(high));
        if (width < gap)
            return;
        WaterfallImage::draw_colours(painter, {left, row.top() + 3, width, row.height() - 6});
        painter.setPen(Theme::current().muted_text);
        painter.drawText(row, Qt::AlignLeft, low);
        painter.drawText(row.adjusted(left + width + gap - row.left(), 0, 0, 0), Qt::AlignLeft, high);
    }

    QStringList reading(double x, double y) const override
    {
        const double step = rate(channel_) / static_cast<double>(points_);
        QStringList lines{(frequency().text(x, step) + ' ' + frequency().title).trimmed()};
        if (const auto age = static_cast<std::size_t>(std::max(-y, 0.0)); age < image_.rows().size()) {
            const WaterfallRow &row = image_.rows()[age];
            lines << (has_rate() ? time().text(row.time, 1 / settings_.row_rate)
                                 : Plot::tr("sample %1").arg(exact_text(row.time)));
            if (const double bin = std::round((x - row.start) / step);
                bin >= 0 && bin < static_cast<double>(row.decibels.size()))
                lines << decibels().text(row.decibels[static_cast<std::size_t>(bin)], 0.1);
        }
        return lines;
    }

    const Channel channel_;
    WaterfallImage image_;
    Interval levels_{-100, 0};
    std::vector<double> sum_; // This is the power of the row that is being gathered.
    std::size_t transforms_ = 0;
    std::uint64_t row_start_ = 0, next_ = 0, seen_until_ = 0; // These number samples.
};

} // namespace

std::unique_ptr<Instrument> make_waterfall(const ViewSpec &spec)
{
    return std::make_unique<Waterfall>(spec);
}

} // namespace danbi::studio
