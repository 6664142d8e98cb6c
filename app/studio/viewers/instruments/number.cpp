// The latest value of each signal, as large as there is room for.
#include "app/studio/canvas/theme.h"
#include "app/studio/viewers/instruments/signal_instrument.h"

#include <QPainter>

#include <cmath>

namespace danbi::studio {
namespace {

// Trailing zeros stay, so that the figures stand still.
QString figures_of(double value, int digits)
{
    const double size = std::abs(value);
    if (!std::isfinite(value) || (size > 0 && size < 1e-4) || size >= 1e15)
        return QString::number(value, 'e', digits - 1);
    const int whole_digits = size == 0 ? 1 : static_cast<int>(std::floor(std::log10(size))) + 1;
    return QString::number(value, 'f', std::max(digits - whole_digits, 0));
}

class NumberDisplay : public QWidget, public SignalInstrument {
public:
    explicit NumberDisplay(const ViewSpec &spec) : SignalInstrument(spec, 1, 16) {}

    QWidget &display() override { return *this; }

    void write(Csv &csv) const override
    {
        std::vector<Trace> latest;
        for (const Channel &part : window_.real_parts())
            latest.push_back(
                window_.trace(part, std::max<std::uint64_t>(window_.end() * part.count, 1) - 1, UINT64_MAX));
        csv.traces(latest, frames_word(), settings_.unit.isEmpty() ? tr("value") : settings_.unit);
    }

private:
    void take() override
    {
        texts_.clear();
        QStringList spoken;
        for (const Channel &part : window_.real_parts()) {
            const std::uint64_t last = window_.end() * part.count - 1;
            const QString figures = part.is_integer() ? window_.text(part, last)
                                                      : figures_of(window_.sample(part, last).real(),
                                                                   static_cast<int>(settings_.digits));
            texts_ << (figures + ' ' + settings_.unit).trimmed();
            longest_ = std::max(longest_, figures.size() + (figures.startsWith('-') ? 0 : 1));
            spoken << (part.name.isEmpty() ? "" : part.name + ": ") + texts_.back();
        }
        setAccessibleDescription(spoken.join(", "));
    }

    void redraw() override { update(); }

    QString describe() const override
    {
        return (window_.frame_items() > 1 ? tr("Frame %L1") : tr("Item %L1")).arg(window_.end() - 1);
    }

    // The size follows the longest value so far, so that it does not change with every item.
    void paintEvent(QPaintEvent *) override
    {
        constexpr double margin = 12, trial_size = 100, largest = 72;
        const Theme &theme = Theme::current();
        QPainter painter(this);
        painter.fillRect(rect(), theme.field);
        if (texts_.isEmpty())
            return;
        QFont font = theme.code_font;
        font.setPixelSize(trial_size);
        const double trial_width =
            QFontMetricsF(font).horizontalAdvance((QString(longest_, '0') + ' ' + settings_.unit).trimmed());
        double names = 0;
        for (const Channel &part : window_.real_parts())
            if (!part.name.isEmpty())
                names = std::max(names, QFontMetricsF(theme.body_font).horizontalAdvance(part.name) + margin);
        const auto count = static_cast<double>(texts_.size());
        const double size = std::clamp(std::min(trial_size * (width() - 2 * margin - names) / trial_width,
                                                (height() - margin) / count / 1.25),
                                       8.0, largest);
        font.setPixelSize(static_cast<int>(size));
        const double wide = std::min(names + trial_width * size / trial_size, width() - 2 * margin);
        QRectF row((width() - wide) / 2, std::max((height() - count * size * 1.25) / 2, 0.0), wide,
                   size * 1.25);
        for (qsizetype i = 0; i < texts_.size(); ++i, row.translate(0, row.height())) {
            painter.setFont(theme.body_font);
            painter.setPen(theme.muted_text);
            painter.drawText(row, Qt::AlignLeft | Qt::AlignVCenter | Qt::TextDontClip,
                             window_.real_parts()[i].name);
            painter.setFont(font);
            painter.setPen(theme.text);
            painter.drawText(row, Qt::AlignRight | Qt::AlignVCenter | Qt::TextSingleLine | Qt::TextDontClip,
                             painter.fontMetrics().elidedText(texts_[i], Qt::ElideRight,
                                                              static_cast<int>(wide - names + margin)));
        }
    }

    QStringList texts_;
    qsizetype longest_ = 1;
};

} // namespace

std::unique_ptr<Instrument> make_number(const ViewSpec &spec)
{
    return std::make_unique<NumberDisplay>(spec);
}

} // namespace danbi::studio
