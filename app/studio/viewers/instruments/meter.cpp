// A bar for each channel's level, with its peak held.
#include "app/studio/canvas/theme.h"
#include "app/studio/viewers/instruments/signal_instrument.h"

#include <QKeyEvent>
#include <QPainter>

#include <cmath>

namespace danbi::studio {
namespace {

constexpr double minus_infinity = -std::numeric_limits<double>::infinity();

// A catch holds every frame of sound, even if it comes late. Of a faster stream it takes less, to stay cheap.
double metered_samples(const ViewSettings &settings)
{
    return settings.sample_rate > 400e3 ? 1 << 12 : 1 << 15;
}

// An unsigned integer is silent in the middle of its range, as in a sound file.
struct FullScale {
    explicit FullScale(const Channel &channel)
        : size(channel.is_integer() ? std::ldexp(1, 8 * static_cast<int>(channel.type->size) - 1) : 1),
          zero(channel.type->kind == graphs::NumberType::Kind::unsigned_integer ? size : 0),
          is_integer(channel.is_integer())
    {}

    double share_of(std::complex<double> value) const
    {
        return value.imag() == 0 ? std::abs(value.real() - zero) / size : std::abs(value);
    }

    // An integer cannot pass the end of its range, so reaching it counts.
    bool clips(std::complex<double> value, double share) const
    {
        return is_integer ? value.real() - zero >= size - 1 || share >= 1 : share > 1 + 1e-6;
    }

    double size, zero;
    bool is_integer;
};

class Meter : public QWidget, public SignalInstrument {
public:
    explicit Meter(const ViewSpec &spec)
        : SignalInstrument(spec, metered_samples(spec.settings), 32), bars_(window_.channels().size())
    {
        setFocusPolicy(Qt::StrongFocus);
        setToolTip(tr("Click to forget the peaks"));
    }

    QWidget &display() override { return *this; }

    void write(Csv &csv) const override
    {
        const QString unit = is_linear() ? QString() : " dBFS";
        csv.text(tr("signal"))
            .text((is_linear() ? tr("mean") : tr("RMS")) + unit)
            .text(tr("held peak") + unit);
        csv.text(tr("highest peak") + unit).text(tr("clipped")).end_row();
        for (std::size_t i = 0; i < bars_.size(); ++i) {
            csv.text(window_.channels()[i].name).number(level_of(bars_[i])).number(shown(bars_[i].held));
            csv.number(shown(bars_[i].highest)).number(QString::number(bars_[i].clipped)).end_row();
        }
    }

private:
    // On the scale of dBFS, the peaks are shares of full scale, and the mean is of their squares.
    struct Bar {
        double mean = NAN;
        double peak = minus_infinity, held = minus_infinity, highest = minus_infinity;
        double held_for = 0;
        std::uint64_t clipped = 0;
    };

    bool is_linear() const { return settings_.scale == "linear"; }
    double shown(double peak) const { return is_linear() || peak < 0 ? peak : 20 * std::log10(peak); }
    double level_of(const Bar &bar) const { return is_linear() ? bar.mean : 10 * std::log10(bar.mean); }

    QString text_of(double value) const
    {
        if (!std::isfinite(value))
            return value < 0 && !is_linear() ? "-∞" : "–";
        return is_linear() ? QString::number(value, 'g', 4) : QString::number(rounded_to(value, 0.1), 'f', 1);
    }

    void take() override
    {
        constexpr double between_catches = 0.05;
        const std::uint64_t since =
            watched_ == 0 ? window_.first_fresh() : std::min(until_, window_.first_fresh());
        const double seconds = settings_.sample_rate > 0
                                   ? static_cast<double>(window_.end() - since) / settings_.sample_rate
                                   : between_catches;
        watched_ += window_.end() - window_.first_fresh();
        passed_ += window_.end() - since;
        until_ = window_.end();
        for (std::size_t i = 0; i < bars_.size(); ++i)
            measure(bars_[i], window_.channels()[i], seconds);
    }

    void measure(Bar &bar, const Channel &channel, double seconds)
    {
        constexpr double settling_seconds = 0.3, largest_share = 1e140;
        const FullScale full(channel);
        const bool linear = is_linear();
        const std::uint64_t from = window_.first_fresh() * channel.count, to = window_.end() * channel.count;
        double mean = 0, count = 0;
        bar.peak = minus_infinity;
        for (std::uint64_t i = from; i < to; ++i) {
            const std::complex<double> sample = window_.sample(channel, i);
            const double value = linear && !channel.is_complex() ? sample.real() : full.share_of(sample);
            if (!std::isfinite(value)) {
                ++not_finite_;
                continue;
            }
            mean += (linear ? value : std::min(value * value, largest_share * largest_share)) /
                    static_cast<double>(to - from);
            ++count;
            bar.peak = std::max(bar.peak, value);
            bar.clipped += !linear && full.clips(sample, value) ? 1 : 0;
        }
        if (count == 0)
            return;
        mean *= static_cast<double>(to - from) / count;
        const double kept = std::exp(-seconds / settling_seconds);
        bar.mean = std::isfinite(bar.mean) ? bar.mean * kept + mean * (1 - kept) : mean;
        bar.held_for += seconds;
        if (bar.peak >= bar.held || (settings_.hold > 0 && bar.held_for > settings_.hold)) {
            bar.held = bar.peak;
            bar.held_for = 0;
        }
        bar.highest = std::max(bar.highest, bar.peak);
        if (linear)
            seen_ = seen_.with({std::min(mean, bar.peak), bar.peak});
    }

    void redraw() override
    {
        QStringList spoken;
        for (std::size_t i = 0; i < bars_.size(); ++i)
            spoken << tr("%1 level %2, peak %3")
                          .arg(window_.channels()[i].name, text_of(level_of(bars_[i])),
                               text_of(shown(bars_[i].held)))
                          .trimmed();
        setAccessibleDescription(spoken.join("; "));
        update();
    }

    QString describe() const override
    {
        double highest = minus_infinity;
        std::uint64_t clipped = 0;
        for (const Bar &bar : bars_) {
            highest = std::max(highest, bar.highest);
            clipped += bar.clipped;
        }
        QString text = (is_linear() ? tr("Highest %1") : tr("Highest %1 dBFS")).arg(text_of(shown(highest)));
        if (clipped > 0)
            text += tr(" · %L1 clipped").arg(clipped);
        if (watched_ < passed_)
            text += tr(" · sees %1% of the %2")
                        .arg(QString::number(
                                 std::min(100 * static_cast<double>(watched_) / static_cast<double>(passed_),
                                          99.0),
                                 'g', 2),
                             frames_word());
        return text;
    }

    void forget_peaks()
    {
        for (Bar &bar : bars_)
            bar = {.mean = bar.mean};
        watched_ = passed_ = 0;
        redraw();
    }

    void mousePressEvent(QMouseEvent *event) override
    {
        if (event->button() == Qt::LeftButton)
            forget_peaks();
    }

    void keyPressEvent(QKeyEvent *event) override
    {
        if (event->key() == Qt::Key_Space || event->key() == Qt::Key_Return)
            forget_peaks();
        else
            QWidget::keyPressEvent(event);
    }

    void paintEvent(QPaintEvent *) override
    {
        constexpr double margin = 10, ruler = 20, tallest = 34, figure = 46;
        const Theme &theme = Theme::current();
        QPainter painter(this);
        painter.fillRect(rect(), theme.field);
        double names = 0;
        for (const Channel &channel : window_.channels())
            if (!channel.name.isEmpty())
                names =
                    std::max(names, QFontMetricsF(theme.label_font).horizontalAdvance(channel.name) + margin);
        names = std::min(names, width() / 4.0);
        const auto count = static_cast<double>(bars_.size());
        const double pitch = std::clamp((height() - ruler - margin) / count, 2.0, tallest);
        const double top = std::max(std::floor((height() - ruler - pitch * count) / 2), 0.0);
        const Interval linear = seen_.with({0, 0}).drawable();
        PlotArea area{{margin + names, top, std::max(width() - 2 * (margin + figure) - names, 1.0),
                       ruler + pitch * count},
                      fixed_range().value_or(is_linear() ? Interval{linear.low, linear.at(1.05)}.drawable()
                                                         : Interval{-60, 0})};
        draw_ruler(painter, area, is_linear() ? Quantity() : Quantity{.takes_prefixes = false}, 6);
        QRectF figures(area.rect.right(), top, figure, ruler - 2);
        painter.drawText(figures, Qt::AlignRight | Qt::AlignVCenter, is_linear() ? tr("mean") : tr("RMS"));
        painter.drawText(figures.translated(figure, 0), Qt::AlignRight | Qt::AlignVCenter, tr("peak"));
        for (std::size_t i = 0; i < bars_.size(); ++i) {
            area.rect.setTop(std::floor(top + ruler + pitch * static_cast<double>(i)));
            area.rect.setHeight(std::floor(pitch * 0.8));
            draw_bar(painter, area, bars_[i]);
            if (pitch < 11)
                continue;
            figures = {area.rect.right(), area.rect.top(), figure, area.rect.height()};
            constexpr int beside = Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip;
            painter.setFont(theme.label_font);
            painter.setPen(theme.muted_text);
            painter.drawText(QRectF(0, figures.top(), names + margin / 2, figures.height()), beside,
                             window_.channels()[i].name);
            painter.setFont(theme.body_font);
            painter.setPen(theme.text);
            painter.drawText(figures, beside, text_of(level_of(bars_[i])));
            painter.setPen(bars_[i].clipped > 0 ? theme.error : theme.text);
            painter.drawText(figures.translated(figure, 0), beside,
                             text_of(shown(bars_[i].held)) + (bars_[i].clipped > 0 ? " !" : ""));
        }
    }

    void draw_bar(QPainter &painter, const PlotArea &area, const Bar &bar) const
    {
        const Theme &theme = Theme::current();
        const auto x_of = [&](double value) {
            return std::round(
                area.point_of(value > area.x.low ? std::min(value, area.x.high) : area.x.low, 0).x());
        };
        const auto fill = [&](double from, double to, const QColor &colour) {
            painter.fillRect(
                QRectF(std::min(from, to), area.rect.top(), std::abs(to - from), area.rect.height()), colour);
        };
        const double base = x_of(is_linear() ? 0 : area.x.low);
        fill(area.rect.left(), area.rect.right(), with_alpha(theme.button, 0.6));
        if (std::isfinite(bar.peak))
            fill(base, x_of(shown(bar.peak)), with_alpha(theme.working, 0.35));
        if (!std::isnan(bar.mean))
            fill(base, x_of(level_of(bar)), theme.working);
        if (const double held = shown(bar.held); held > area.x.low)
            fill(x_of(held) - 2, x_of(held) + 1, bar.clipped > 0 ? theme.error : theme.text);
    }

    std::vector<Bar> bars_;
    Interval seen_;
    std::uint64_t watched_ = 0, passed_ = 0, until_ = 0; // These count frames.
};

} // namespace

std::unique_ptr<Instrument> make_meter(const ViewSpec &spec)
{
    return std::make_unique<Meter>(spec);
}

} // namespace danbi::studio
