// Builds JSON. The runtime has no library for it, because every export would need that too.
#pragma once

#include "base/text.h"

#include <vector>

namespace danbi::runtime {

// Returns the text as a JSON string. Kernels' messages may hold any bytes, and those that are not UTF-8 are
// replaced.
std::string json_text(std::string_view text);

// `describe` gives the JSON of one item.
template <typename Item>
std::string json_list(const std::vector<Item> &items, auto describe)
{
    std::string json = "[";
    for (const Item &item : items)
        json.append(&item == items.data() ? "" : ", ").append(describe(item));
    json += ']';
    return json;
}

class JsonObject {
public:
    JsonObject() = default;
    explicit JsonObject(std::string_view type) { text("type", type); }

    JsonObject &text(std::string_view key, std::string_view value) { return raw(key, json_text(value)); }
    JsonObject &count(std::string_view key, std::uint64_t value) { return raw(key, std::to_string(value)); }
    JsonObject &base64(std::string_view key, std::string_view bytes);

    JsonObject &list(std::string_view key, const auto &items, auto describe)
    {
        return raw(key, json_list(items, describe));
    }

    JsonObject &raw(std::string_view key, std::string_view json)
    {
        field(key) += json;
        return *this;
    }

    std::string close() const { return json_ + "}"; }
    std::string line() const { return json_ + "}\n"; }

private:
    std::string &field(std::string_view key);

    std::string json_;
};

} // namespace danbi::runtime
