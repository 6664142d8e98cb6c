// Chooses a view's instrument. A plot of several channels gets each frame as one record, with a field for
// each.
#include "app/studio/viewers/instruments/instrument.h"

#include "app/studio/viewers/plot/plot.h"

namespace danbi::studio {
namespace {

ItemShape frame_of(const ItemShape &item, std::size_t channels)
{
    ItemShape frame{.type = item.type, .size = item.size * channels};
    for (std::size_t channel = 0; channel < std::min(channels, Plot::most_traces); ++channel)
        for (Channel number : item.channels) {
            number.name = (number.name + Plot::tr(" ch %1").arg(channel)).trimmed();
            number.offset += channel * item.size;
            frame.channels.push_back(number);
        }
    return frame;
}

class ByFrames : public Instrument {
public:
    ByFrames(std::unique_ptr<Instrument> plot, std::size_t item_size, std::size_t channels)
        : plot_(std::move(plot)), item_size_(item_size), channels_(channels)
    {}

    QWidget &display() override { return plot_->display(); }
    QString summary() const override
    {
        return has_frames_ ? plot_->summary() : Plot::tr("No whole frame yet");
    }

    // A catch may start and end inside a frame, so it asks for one more.
    Catch wanted() const override
    {
        return {std::min((plot_->wanted().count + 1) * channels_,
                         std::max<std::size_t>(Catch::most_bytes / item_size_, 1))};
    }

    void feed(std::uint64_t first, std::string_view items) override
    {
        if (first != next_)
            held_.clear();
        held_ += items;
        next_ = first + items.size() / item_size_;
        const std::uint64_t oldest = next_ - held_.size() / item_size_;
        const std::uint64_t from = (oldest + channels_ - 1) / channels_, to = next_ / channels_;
        if (from >= to)
            return;
        const std::size_t frame_size = channels_ * item_size_,
                          skipped = (from * channels_ - oldest) * item_size_;
        plot_->feed(from, std::string_view(held_).substr(skipped, (to - from) * frame_size));
        held_.erase(0, skipped + (to - from) * frame_size);
        has_frames_ = true;
    }

private:
    std::unique_ptr<Instrument> plot_;
    std::size_t item_size_, channels_;
    std::string held_; // These items of an unfinished frame come just before `next_`.
    std::uint64_t next_ = 0;
    bool has_frames_ = false;
};

} // namespace

std::unique_ptr<Instrument> make_instrument(const ViewSpec &spec)
{
    static constexpr std::array makers{make_scope, make_spectrum, make_histogram, make_image, make_text};
    const auto make = makers.at(static_cast<std::size_t>(spec.kind));
    const auto channels = static_cast<std::size_t>(spec.settings.channels);
    if (channels <= 1 || spec.kind == ViewKind::image || spec.kind == ViewKind::text)
        return make(spec);
    ViewSpec framed = spec;
    framed.shape.channels = spec.shape.channels_of(spec.settings.field);
    framed.shape = frame_of(framed.shape, channels);
    framed.settings.field.clear();
    return std::make_unique<ByFrames>(make(framed), spec.shape.size, channels);
}

} // namespace danbi::studio
