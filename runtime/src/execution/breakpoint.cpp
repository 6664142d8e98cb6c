#include "execution/breakpoint.h"

#include "execution/kernel.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace danbi::runtime {

namespace {

// This type holds every 64-bit integer and every double exactly, so `value > 2.5` is right for integers too.
using Wide = long double;

template <typename Number>
Wide load(const char *bytes)
{
    Number number;
    std::memcpy(&number, bytes, sizeof(number));
    return static_cast<Wide>(number);
}

struct NumberType {
    std::string_view name;
    std::size_t size;
    Wide (*load)(const char *);
};

constexpr std::array<NumberType, 10> number_types{{{"i8", 1, load<std::int8_t>},
                                                   {"u8", 1, load<std::uint8_t>},
                                                   {"i16", 2, load<std::int16_t>},
                                                   {"u16", 2, load<std::uint16_t>},
                                                   {"i32", 4, load<std::int32_t>},
                                                   {"u32", 4, load<std::uint32_t>},
                                                   {"i64", 8, load<std::int64_t>},
                                                   {"u64", 8, load<std::uint64_t>},
                                                   {"f32", 4, load<float>},
                                                   {"f64", 8, load<double>}}};

struct Comparison {
    std::string_view sign;
    bool below, equal, above, unordered;
};

constexpr std::array<Comparison, 6> comparisons{{{"<", true, false, false, false},
                                                 {"<=", true, true, false, false},
                                                 {"==", false, true, false, false},
                                                 {"!=", true, false, true, true},
                                                 {">=", false, true, true, false},
                                                 {">", false, false, true, false}}};

template <typename Number>
std::optional<Wide> parsed(std::string_view text)
{
    Number number{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc() && end == text.end() ? std::optional<Wide>(number) : std::nullopt;
}

// The threshold is rounded as the item is, so that `value == 0.1` finds an f32.
Wide threshold_for(std::string_view type, std::string_view text)
{
    for (const std::optional<Wide> number :
         {type == "f32" ? parsed<float>(text) : std::nullopt,
          type == "f64" ? parsed<double>(text) : std::nullopt, parsed<std::int64_t>(text),
          parsed<std::uint64_t>(text), parsed<double>(text)})
        if (number)
            return *number;
    throw Error(exit_invalid, "'", text, "' is not a number");
}

} // namespace

ItemTest item_test(std::size_t item_size, std::size_t offset, std::string_view type,
                   std::string_view comparison, std::string_view value)
{
    const auto *number = std::ranges::find(number_types, type, &NumberType::name);
    const auto *wanted = std::ranges::find(comparisons, comparison, &Comparison::sign);
    if (number == number_types.end())
        throw Error(exit_invalid, "'", type, "' is not a number type such as i32 or f64");
    if (wanted == comparisons.end())
        throw Error(exit_invalid, "'", comparison, "' is not one of <, <=, ==, !=, >= and >");
    if (offset > item_size || number->size > item_size - offset)
        throw Error(exit_invalid, "an item of ", counted(item_size, "byte"), " has no ", type, " at byte ",
                    offset);
    return [=, threshold = threshold_for(type, value)](const char *item) {
        const Wide actual = number->load(item + offset);
        if (std::isunordered(actual, threshold))
            return wanted->unordered;
        if (actual == threshold)
            return wanted->equal;
        return actual < threshold ? wanted->below : wanted->above;
    };
}

std::optional<std::string> Breakpoint::check(const Kernel &committer)
{
    const bool watches_reader = kind == Kind::empty;
    if (!queue || &committer != (watches_reader ? queue->reader : queue->writer) || queue->closed.load())
        return std::nullopt;
    const std::uint64_t position = watches_reader ? queue->read.load() : queue->ring->written.load();
    const std::uint64_t before = std::exchange(seen, position);
    if (position == before)
        return std::nullopt;

    if (kind == Kind::empty &&
        queue->fill() + queue->input->zeros_ahead() < committer.run.shape.queues[queue->index].peek)
        return concat(queue->name(), queue->fill() == 0 ? " is empty" : " has too few items for a firing");
    if (kind == Kind::full &&
        queue->fill() + committer.run.shape.queues[queue->index].push > queue->capacity.load())
        return concat(queue->name(), " is full, with ", counted(queue->fill(), "item"));
    if (kind == Kind::item)
        for (std::uint64_t item = std::max({before, queue->read.load(), queue->output->first_stored()});
             item < position; ++item)
            if (test(queue->ring->readable(item))) {
                met_by = item - queue->start;
                return concat("item ", met_by, " of ", queue->name(), " meets the condition");
            }
    return std::nullopt;
}

} // namespace danbi::runtime
