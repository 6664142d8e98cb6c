#include "app/studio/viewers/channels.h"

#include "app/studio/document/strings.h"
#include "graphs/model/item_layout.h"

#include <array>
#include <charconv>
#include <utility>

namespace danbi::studio {
namespace {

constexpr std::int64_t longest_vector = 4; // such as a pixel or a point, whose elements are different things
constexpr std::size_t most_channels = 256;

} // namespace

bool Channel::is_number() const
{
    return graphs::Column{.type = type}.is_number();
}

std::complex<double> Channel::value(const char *item, std::size_t element) const
{
    const auto widen = [](auto number) { return static_cast<double>(number); };
    const char *bytes = item + offset + element * step;
    return {graphs::with_number(*type, bytes, widen),
            is_complex() ? graphs::with_number(*type, bytes + type->size / 2, widen) : 0};
}

QString Channel::text(const char *item, std::size_t element) const
{
    const auto spell = [](auto number) {
        std::array<char, 32> digits{};
        return qt({digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr});
    };
    const char *bytes = item + offset + element * step;
    if (!is_number())
        return qt(graphs::Column{.type = type, .count = step}.text_in({bytes, step}));
    QString text = graphs::with_number(*type, bytes, spell);
    if (is_complex()) {
        const QString imaginary = graphs::with_number(*type, bytes + type->size / 2, spell);
        text += (imaginary.startsWith('-') ? "" : "+") + imaginary + 'i';
    }
    return text;
}

QString Channel::cell(const char *item, std::size_t element) const
{
    return type == &graphs::text_type ? qt(graphs::Column{.count = step}.characters_in({item + offset, step}))
                                      : text(item, element);
}

std::vector<Channel> Channel::real_parts() const
{
    if (!is_complex())
        return {*this};
    const graphs::NumberType *part = graphs::find_number_type(type->size == 8 ? "f32" : "f64");
    return {{(name + " re").trimmed(), part, offset, count, step},
            {(name + " im").trimmed(), part, offset + part->size, count, step}};
}

std::vector<Channel> ItemShape::channels_of(const QString &field, bool of_columns) const
{
    std::vector<Channel> chosen = of_columns ? columns : channels;
    std::erase_if(chosen, [&](const Channel &each) {
        return !field.isEmpty() && each.name != field && !each.name.startsWith(field + '.') &&
               !each.name.startsWith(field + '[');
    });
    return chosen;
}

ItemShape shape_of(const std::string &type, graphs::Records records)
{
    ItemShape shape{.type = type, .size = graphs::item_size(type, records).value_or(0)};
    const graphs::Grain grain{.splits_complex = false, .longest_split_array = longest_vector};
    const bool is_record = !graphs::find_number_type(type);
    for (const graphs::Column &column : graphs::columns_of(type, records, most_channels, grain)) {
        Channel channel{is_record ? qt(column.name) : QString(), column.type, column.offset, column.count};
        if (column.type == &graphs::text_type)
            channel.step = std::exchange(channel.count, 1);
        if (column.is_number())
            shape.channels.push_back(channel);
        shape.columns.push_back(channel);
    }
    return shape;
}

} // namespace danbi::studio
