// What the plotting instruments share: the channels that they draw, and the latest items that came in a row.
#pragma once

#include "app/studio/viewers/instruments/instrument.h"
#include "app/studio/viewers/plot/plot.h"

namespace danbi::studio {

class SignalWindow {
public:
    // Keeps enough items for `samples` values of the longest channel.
    SignalWindow(const ViewSpec &spec, std::size_t samples)
        : shape_(spec.shape), channels_(shape_.channels_of(spec.settings.field))
    {
        const bool has_complex = std::ranges::any_of(channels_, &Channel::is_complex);
        channels_.resize(std::min(channels_.size(), Plot::most_traces / (has_complex ? 2 : 1)));
        per_item_ = std::ranges::max(channels_, {}, &Channel::count).count;
        capacity_ = std::max<std::size_t>(
            1, std::min((samples + per_item_ - 1) / per_item_, Catch::most_bytes / shape_.size));
    }

    void add(std::uint64_t first, std::string_view items)
    {
        if (first != end_)
            items_.clear();
        items_ += items;
        end_ = first + items.size() / shape_.size;
        items_.erase(0, items_.size() - std::min(items_.size(), capacity_ * shape_.size));
    }

    const std::vector<Channel> &channels() const { return channels_; }
    std::vector<std::complex<double>> samples(const Channel &channel) const
    {
        return shape_.samples(channel, items_);
    }
    std::size_t samples_per_item() const { return per_item_; }
    std::size_t capacity() const { return capacity_; }
    std::size_t size() const { return items_.size() / shape_.size; }
    std::uint64_t first() const { return end_ - size(); }

private:
    ItemShape shape_;
    std::vector<Channel> channels_;
    std::size_t per_item_ = 1;
    std::size_t capacity_ = 1;
    std::string items_;
    std::uint64_t end_ = 0;
};

// The real signals in complex samples: one, or the two parts of a complex channel.
inline std::vector<Trace> parts_of(const Channel &channel, const std::vector<std::complex<double>> &samples)
{
    std::vector<Trace> parts{{.name = channel.name}};
    if (channel.is_complex())
        parts = {{.name = (channel.name + " re").trimmed()}, {.name = (channel.name + " im").trimmed()}};
    for (const std::complex<double> &sample : samples)
        for (std::size_t i = 0; i < parts.size(); ++i)
            parts[i].values.push_back(i == 0 ? sample.real() : sample.imag());
    return parts;
}

} // namespace danbi::studio
