#include "app/studio/viewers/instruments/signal_window.h"

#include <QObject>

#include <algorithm>

namespace danbi::studio {

SignalWindow::SignalWindow(const ViewSpec &spec, std::size_t samples, std::size_t most_signals)
    : item_size_(spec.shape.size),
      frame_items_(std::max<std::size_t>(static_cast<std::size_t>(spec.settings.channels), 1))
{
    const std::vector<Channel> fields = spec.shape.channels_of(spec.settings.field);
    std::size_t parts_per_item = 0;
    for (const Channel &field : fields)
        parts_per_item += field.is_complex() ? 2 : 1;
    for (std::size_t i = 0; i < frame_items_ * fields.size(); ++i) {
        Channel channel = fields[i % fields.size()];
        if (frame_items_ > 1)
            channel.name = (channel.name + QObject::tr(" ch %1").arg(i / fields.size())).trimmed();
        channel.offset += i / fields.size() * item_size_;
        const std::vector<Channel> parts = channel.real_parts();
        if (i > 0 && real_parts_.size() + parts.size() > most_signals)
            break;
        channels_.push_back(channel);
        real_parts_.insert(real_parts_.end(), parts.begin(), parts.end());
    }
    left_out_ = frame_items_ * parts_per_item - real_parts_.size();
    per_frame_ = std::ranges::max(channels_, {}, &Channel::count).count;
    capacity_ = std::max<std::size_t>(
        1, std::min((samples + per_frame_ - 1) / per_frame_, Catch::most_bytes / item_size_ / frame_items_));
}

// A catch may start and end inside a frame, so it asks for one more.
Catch SignalWindow::wanted() const
{
    return {std::min((capacity_ + (frame_items_ > 1 ? 1 : 0)) * frame_items_,
                     std::max<std::size_t>(Catch::most_bytes / item_size_, 1))};
}

void SignalWindow::add(std::uint64_t first, std::string_view items)
{
    last_end_ = end();
    if (first != first_item_ + bytes_.size() / item_size_) {
        clear();
        first_item_ = first;
    }
    const std::size_t kept =
        std::max((capacity_ + 1) * frame_items_ * item_size_, items.size() + frame_items_ * item_size_);
    const std::size_t dropped = bytes_.size() + items.size() - std::min(kept, bytes_.size() + items.size());
    bytes_.erase(0, dropped).append(items);
    first_item_ += dropped / item_size_;
}

void SignalWindow::clear()
{
    bytes_.clear();
    first_item_ = last_end_ = 0;
}

const char *SignalWindow::frame(std::uint64_t number) const
{
    return bytes_.data() + (number * frame_items_ - first_item_) * item_size_;
}

std::complex<double> SignalWindow::sample(const Channel &channel, std::uint64_t number) const
{
    return channel.count == 1 ? channel.value(frame(number))
                              : channel.value(frame(number / channel.count), number % channel.count);
}

QString SignalWindow::text(const Channel &channel, std::uint64_t number) const
{
    return channel.text(frame(number / channel.count), number % channel.count);
}

std::vector<std::complex<double>> SignalWindow::samples(const Channel &channel, std::uint64_t from,
                                                        std::uint64_t to) const
{
    std::vector<std::complex<double>> values(to - from);
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = sample(channel, from + i);
    return values;
}

Trace SignalWindow::trace(const Channel &real_part, std::uint64_t from, std::uint64_t to) const
{
    to = std::min(to, end() * real_part.count);
    from = std::min(std::max(from, first() * real_part.count), to);
    const auto count = static_cast<double>(real_part.count);
    Trace trace{.name = real_part.name,
                .start = static_cast<double>(from) / count,
                .step = 1 / count,
                .values = std::vector<double>(to - from),
                .exact = [this, real_part, from](std::size_t i) { return text(real_part, from + i); }};
    for (std::size_t i = 0; i < trace.values.size(); ++i)
        trace.values[i] = sample(real_part, from + i).real();
    return trace;
}

} // namespace danbi::studio
