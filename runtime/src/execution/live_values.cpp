#include "execution/live_values.h"

#include <algorithm>
#include <charconv>
#include <span>

namespace danbi::runtime {

namespace {

// Where a live parameter's value is, and how large.
struct LiveLayout {
    explicit LiveLayout(std::string_view type) : is_array(type.ends_with("[]")), is_string(type == "string")
    {
        if (const std::size_t digit = type.find_first_of("123456789"); digit != type.npos) {
            std::from_chars(type.data() + digit, type.data() + type.size(), item_size);
            item_size = item_size / 8 * (type.starts_with('c') ? 2 : 1);
        }
    }

    bool is_pointer() const { return is_array || is_string; }

    bool is_array, is_string;
    std::size_t item_size = 1;
};

template <typename Value>
Value live_field(const void *fields, std::size_t offset)
{
    Value value;
    std::memcpy(static_cast<void *>(&value), static_cast<const char *>(fields) + offset, sizeof value);
    return value;
}

} // namespace

LiveValue live_value_in(const danbi_function &function, std::size_t param, const void *fields)
{
    const danbi_live_param &info = function.live_params[param];
    const LiveLayout layout(info.type);
    if (!layout.is_pointer())
        return {param, {static_cast<const char *>(fields) + info.field, layout.item_size}};
    const auto *start = live_field<const char *>(fields, info.field);
    if (!start)
        return {param};
    if (layout.is_string)
        return {param, start};
    return {param, {start, live_field<std::size_t>(fields, info.count_field) * layout.item_size}};
}

void overlay(LiveValues &values, const LiveValues &newer)
{
    for (const LiveValue &value : newer) {
        if (const auto old = std::ranges::find(values, value.param, &LiveValue::param); old != values.end())
            *old = value;
        else
            values.push_back(value);
    }
}

void LiveStorage::store(const danbi_function &function, const LiveValues &values, void *fields)
{
    held_.resize(function.live_param_count);
    auto *const base = static_cast<char *>(fields);
    for (const auto &[param, bytes] : values) {
        const danbi_live_param &info = function.live_params[param];
        const LiveLayout layout(info.type);
        if (!layout.is_pointer()) {
            bytes.copy(base + info.field, layout.item_size);
            continue;
        }
        held_[param] = {};
        char *const start = held_[param].at_least(bytes.size() + 1);
        bytes.copy(start, bytes.size());
        std::memcpy(base + info.field, static_cast<const void *>(&start), sizeof start);
        if (const std::size_t count = bytes.size() / layout.item_size; layout.is_array)
            std::memcpy(base + info.count_field, &count, sizeof count);
    }
}

void LiveStorage::take_over(LiveStorage &newer)
{
    held_.resize(std::max(held_.size(), newer.held_.size()));
    for (std::size_t param = 0; param < newer.held_.size(); ++param)
        if (newer.held_[param].data())
            held_[param] = std::move(newer.held_[param]);
}

void copy_live_fields(const danbi_function &function, const void *from, void *to)
{
    const auto copy = [&](std::size_t offset, std::size_t size) {
        std::memcpy(static_cast<char *>(to) + offset, static_cast<const char *>(from) + offset, size);
    };
    for (const danbi_live_param &info : std::span(function.live_params, function.live_param_count)) {
        const LiveLayout layout(info.type);
        copy(info.field, layout.is_pointer() ? sizeof(void *) : layout.item_size);
        if (layout.is_array)
            copy(info.count_field, sizeof(std::size_t));
    }
}

} // namespace danbi::runtime
