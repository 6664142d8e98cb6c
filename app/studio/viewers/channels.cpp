// Walks a record as C lays it out, and reads numbers from bytes of any alignment.
#include "app/studio/viewers/channels.h"

#include "app/studio/panels/strings.h"
#include "graphs/model/lookup.h"

#include <array>
#include <charconv>
#include <cstring>

namespace danbi::studio {
namespace {

using graphs::NumberType;
using Records = std::span<const graphs::Record>;

constexpr std::size_t longest_vector = 4; // such as a pixel or a point, whose elements are different things
constexpr std::size_t most_channels = 256;

template <class Number>
Number load(const char *bytes)
{
    Number number;
    std::memcpy(&number, bytes, sizeof number);
    return number;
}

// Calls `use` with the number in its own C type, or with the first part of a complex one.
template <class Use>
auto with_number(const NumberType &type, const char *bytes, Use use)
{
    using enum NumberType::Kind;
    if (type.kind == real || type.kind == complex)
        return type.size == (type.kind == real ? 4 : 8) ? use(load<float>(bytes)) : use(load<double>(bytes));
    const bool has_sign = type.kind == signed_integer;
    switch (type.size) {
    case 1:
        return has_sign ? use(load<std::int8_t>(bytes)) : use(load<std::uint8_t>(bytes));
    case 2:
        return has_sign ? use(load<std::int16_t>(bytes)) : use(load<std::uint16_t>(bytes));
    case 4:
        return has_sign ? use(load<std::int32_t>(bytes)) : use(load<std::uint32_t>(bytes));
    default:
        return has_sign ? use(load<std::int64_t>(bytes)) : use(load<std::uint64_t>(bytes));
    }
}

std::size_t alignment_of(const std::string &type, Records records)
{
    if (const NumberType *number = graphs::find_number_type(type))
        return number->kind == NumberType::Kind::complex ? number->size / 2 : number->size;
    std::size_t alignment = 1;
    for (const graphs::Field &field : graphs::find_name(records, type)->fields)
        alignment = std::max(alignment, alignment_of(field.type, records));
    return alignment;
}

void collect(std::vector<Channel> &channels, const QString &name, const std::string &type, std::size_t offset,
             Records records)
{
    if (const NumberType *number = graphs::find_number_type(type)) {
        channels.push_back({name, number, offset});
        return;
    }
    for (const graphs::Field &field : graphs::find_name(records, type)->fields) {
        const std::size_t alignment = alignment_of(field.type, records);
        const std::size_t size = *graphs::item_size(field.type, records);
        const auto count = static_cast<std::size_t>(field.count.value_or(1));
        const QString path = name.isEmpty() ? qt(field.name) : name + '.' + qt(field.name);
        offset = (offset + alignment - 1) / alignment * alignment;
        if (const NumberType *number = graphs::find_number_type(field.type); number && count > longest_vector)
            channels.push_back({path, number, offset, count});
        else
            for (std::size_t i = 0; i < count && channels.size() < most_channels; ++i)
                collect(channels, field.count ? path + QString("[%1]").arg(i) : path, field.type,
                        offset + i * size, records);
        offset += count * size;
    }
}

} // namespace

std::complex<double> Channel::value(const char *item, std::size_t element) const
{
    const auto widen = [](auto number) { return static_cast<double>(number); };
    const char *bytes = item + offset + element * type->size;
    return {with_number(*type, bytes, widen),
            is_complex() ? with_number(*type, bytes + type->size / 2, widen) : 0};
}

QString Channel::text(const char *item, std::size_t element) const
{
    const auto spell = [](auto number) {
        std::array<char, 32> digits{};
        return qt({digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr});
    };
    const char *bytes = item + offset + element * type->size;
    QString text = with_number(*type, bytes, spell);
    if (is_complex()) {
        const QString imaginary = with_number(*type, bytes + type->size / 2, spell);
        text += (imaginary.startsWith('-') ? "" : "+") + imaginary + 'i';
    }
    return text;
}

std::vector<Channel> ItemShape::channels_of(const QString &field) const
{
    std::vector<Channel> chosen = channels;
    std::erase_if(chosen, [&](const Channel &each) {
        return !field.isEmpty() && each.name != field && !each.name.startsWith(field + '.') &&
               !each.name.startsWith(field + '[');
    });
    return chosen;
}

std::vector<std::complex<double>> ItemShape::samples(const Channel &channel, std::string_view items) const
{
    std::vector<std::complex<double>> values;
    values.reserve(items.size() / size * channel.count);
    for (; items.size() >= size; items.remove_prefix(size))
        for (std::size_t i = 0; i < channel.count; ++i)
            // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): raw items, not text
            values.push_back(channel.value(items.data(), i));
    return values;
}

ItemShape shape_of(const std::string &type, Records records)
{
    ItemShape shape{.type = type, .size = graphs::item_size(type, records).value_or(0)};
    if (shape.size > 0)
        collect(shape.channels, {}, type, 0, records);
    return shape;
}

} // namespace danbi::studio
