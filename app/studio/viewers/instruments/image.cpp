// Frames of pixels. The stream is a run of numbers, however many of them an item holds.
#include "app/studio/canvas/theme.h"
#include "app/studio/panels/plot/plot.h"
#include "app/studio/viewers/instruments/instrument.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>
#include <numeric>

namespace danbi::studio {
namespace {

std::size_t side_of(double pixels)
{
    constexpr std::size_t if_unknown = 256;
    return pixels > 0 ? static_cast<std::size_t>(pixels) : if_unknown;
}

// Keeps the frame's bytes, so that the pointer can read the values behind a pixel.
class ImageDisplay : public QWidget, public Instrument {
public:
    explicit ImageDisplay(const ViewSpec &spec)
        : width_(side_of(spec.settings.width)),
          height_(side_of(spec.settings.height)),
          channels_(static_cast<std::size_t>(spec.settings.channels)),
          item_size_(spec.shape.size)
    {
        const bool is_packed = spec.shape.type == "u32" && (channels_ == 0 || channels_ == 4);
        number_.type = is_packed ? graphs::find_number_type("u8") : spec.shape.channels[0].type;
        number_.step = number_.type->size;
        per_item_ = item_size_ / number_.type->size;
        if (channels_ == 0)
            channels_ = per_item_ == 3 || per_item_ == 4 ? per_item_ : 1;
        setMouseTracking(true);
    }

    QWidget &display() override { return *this; }

    Catch wanted() const override
    {
        const std::size_t most = std::max<std::size_t>(Catch::most_bytes / item_size_, 1);
        return {.count = std::min((frame_numbers() + per_item_ - 1) / per_item_, most),
                .align = frame_numbers() / std::gcd(frame_numbers(), per_item_)};
    }

    void feed(std::uint64_t first, std::string_view items) override
    {
        // A whole frame is not replaced by the piece of one that ends the stream.
        const std::size_t pixels = std::min(items.size() / number_.type->size, frame_numbers()) / channels_;
        if (pixels < pixels_ || first % wanted().align != 0)
            return;
        bytes_ = items;
        pixels_ = pixels;
        frame_ = first * per_item_ / frame_numbers();
        choose_levels();
        image_ = QImage(static_cast<int>(width_), static_cast<int>((pixels_ + width_ - 1) / width_),
                        QImage::Format_ARGB32);
        image_.fill(Qt::transparent);
        auto *colours = reinterpret_cast<QRgb *>(image_.bits());
        for (std::size_t i = 0; i < pixels_; ++i)
            colours[i] = colour_of(i * channels_);
        update();
    }

    QString summary() const override
    {
        QString text = tr("Frame %L1 · %2 × %3 · black %4, white %5")
                           .arg(frame_)
                           .arg(width_)
                           .arg(height_)
                           .arg(exact_text(levels_.low), exact_text(levels_.high));
        return pixels_ == width_ * height_ ? text : text + tr(" · only %L1 pixels").arg(pixels_);
    }

    // A line of the file is a row of the picture.
    void write(Csv &csv) const override
    {
        const std::vector<Channel> parts = number_.real_parts();
        for (std::size_t i = 0; i < pixels_ * channels_; ++i) {
            for (const Channel &part : parts)
                csv.number(part.text(bytes_.data(), i));
            if ((i + 1) % (width_ * channels_) == 0 || i + 1 == pixels_ * channels_)
                csv.end_row();
        }
    }

protected:
    void paintEvent(QPaintEvent *) override
    {
        QPainter painter(this);
        painter.fillRect(rect(), Theme::current().field);
        const QRectF frame = frame_rect();
        const double scale = frame.width() / static_cast<double>(width_);
        painter.setRenderHint(QPainter::SmoothPixmapTransform, scale * devicePixelRatio() < 2);
        painter.drawImage(QRectF(frame.topLeft(), QSizeF(image_.size()) * scale), image_);
        if (pointer_)
            draw_readout(painter, rect(), *pointer_, {reading()});
    }

    void mouseMoveEvent(QMouseEvent *event) override
    {
        pointer_ = event->position();
        setAccessibleDescription(reading());
        update();
    }

    void leaveEvent(QEvent *) override
    {
        pointer_.reset();
        update();
    }

private:
    std::size_t frame_numbers() const { return width_ * height_ * channels_; }

    double number(std::size_t index) const
    {
        const std::complex<double> value = number_.value(bytes_.data(), index);
        return number_.is_complex() ? std::abs(value) : value.real();
    }

    // Bytes are shown as they are, and so are colours from 0 to 1. Anything else is stretched.
    void choose_levels()
    {
        levels_ = {0, 255};
        if (are_bytes())
            return;
        levels_ = {};
        for (std::size_t i = 0; i < pixels_ * channels_; ++i)
            if (const double value = number(i); std::isfinite(value))
                levels_ = levels_.with({value, value});
        if (levels_.is_empty() || (channels_ > 1 && levels_.low >= 0 && levels_.high <= 1))
            levels_ = {0, 1};
        else if (levels_.low == levels_.high)
            levels_ = levels_.with({0, 1});
    }

    bool are_bytes() const
    {
        return number_.type->size == 1 && number_.type->kind == graphs::NumberType::Kind::unsigned_integer;
    }

    QRgb colour_of(std::size_t index) const
    {
        const auto level = [&](std::size_t channel) -> int {
            if (are_bytes())
                return static_cast<unsigned char>(bytes_[index + channel]);
            const double share = levels_.share_of(number(index + channel));
            return share > 0 ? qRound(255 * std::min(share, 1.0)) : 0;
        };
        const int first = level(0);
        const int alpha = channels_ % 2 == 0 ? level(channels_ - 1) : 255;
        return channels_ < 3 ? qRgba(first, first, first, alpha) : qRgba(first, level(1), level(2), alpha);
    }

    QRectF frame_rect() const
    {
        QRectF frame({}, QSizeF(static_cast<double>(width_), static_cast<double>(height_))
                             .scaled(size(), Qt::KeepAspectRatio));
        frame.moveCenter(QRectF(rect()).center());
        return frame;
    }

    QString reading() const
    {
        const QRectF frame = frame_rect();
        if (!frame.contains(*pointer_))
            return {};
        const QPointF place = (*pointer_ - frame.topLeft()) * static_cast<double>(width_) / frame.width();
        const auto x = static_cast<std::size_t>(place.x()), y = static_cast<std::size_t>(place.y());
        if (x >= width_ || y * width_ + x >= pixels_)
            return {};
        QStringList values;
        for (std::size_t i = 0; i < channels_; ++i)
            values << number_.text(bytes_.data(), (y * width_ + x) * channels_ + i);
        return tr("x %1, y %2: %3").arg(x).arg(y).arg(values.join(", "));
    }

    std::size_t width_, height_, channels_, item_size_, per_item_;
    Channel number_;
    std::string bytes_;
    std::size_t pixels_ = 0;
    std::uint64_t frame_ = 0;
    Interval levels_;
    QImage image_;
    std::optional<QPointF> pointer_;
};

} // namespace

std::unique_ptr<Instrument> make_image(const ViewSpec &spec)
{
    return std::make_unique<ImageDisplay>(spec);
}

} // namespace danbi::studio
