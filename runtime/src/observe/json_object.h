// Builds JSON. The runtime has no library for it, because every export would need that too.
#pragma once

#include "base/text.h"

#include <vector>

namespace danbi::runtime {

// In quotes. Kernels' messages may hold any bytes, and those that are not UTF-8 are replaced.
std::string json_text(std::string_view text);

class JsonObject {
public:
    JsonObject() = default;
    explicit JsonObject(std::string_view type) { text("type", type); }

    JsonObject &text(std::string_view key, std::string_view value) { return raw(key, json_text(value)); }
    JsonObject &count(std::string_view key, std::uint64_t value) { return raw(key, std::to_string(value)); }
    JsonObject &real(std::string_view key, double value) { return raw(key, fixed(value, 9)); }
    JsonObject &flag(std::string_view key, bool value) { return raw(key, value ? "true" : "false"); }
    JsonObject &base64(std::string_view key, std::string_view bytes);

    template <typename Item, typename Describe>
    JsonObject &list(std::string_view key, const std::vector<Item> &items, Describe describe)
    {
        field(key) += '[';
        for (const Item &item : items)
            json_ += (&item == items.data() ? "" : ", ") + describe(item);
        json_ += ']';
        return *this;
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
