// Holds the published JSON Schema to the reader's keys. tests/compatibility validates files against it.
#include "graphs/file/keys.h"
#include "graphs/model/limits.h"
#include "tests/support/command.h"
#include "tests/support/temp_folder.h"

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <set>

namespace danbi::graphs {
namespace {

using Json = nlohmann::json;

const Json &schema()
{
    static const Json whole =
        Json::parse(test::read_file(test::source_folder() / "resources/schemas/danbi.schema.json"));
    return whole;
}

// The schema of the tables in a list, or of the values in [params].
const Json &schema_of_parts(const Json &key)
{
    const std::string reference = key.at(key.contains("items") ? "items" : "additionalProperties").at("$ref");
    return schema().at(Json::json_pointer(reference.substr(1)));
}

template <class T>
void expect_same_keys(const Json &table, std::set<std::string> known = {})
{
    const T blank;
    for_each_key(blank, [&]<class Field>(std::string_view key, const Field &field) {
        known.emplace(key);
        if constexpr (requires { field.front().id; } && !std::is_same_v<Field, std::vector<BufferUse>>)
            expect_same_keys<typename Field::value_type>(schema_of_parts(table.at("properties").at(key)));
    });
    std::set<std::string> published;
    for (const auto &[key, rules] : table.at("properties").items()) {
        published.insert(key);
        EXPECT_TRUE(rules.contains("description")) << key;
    }
    EXPECT_EQ(published, known);
    EXPECT_EQ(table.at("additionalProperties"), false);
}

TEST(Schema, DescribesEveryKeyOfTheReaderAndNoOther)
{
    expect_same_keys<Graph>(schema(), {"format", "layout"});
}

TEST(Schema, HasTheReadersLimits)
{
    const Json &kernel = schema().at("definitions").at("kernel").at("properties");
    EXPECT_EQ(schema().at("properties").at("format").at("enum").back(), file_format);
    EXPECT_EQ(kernel.at("rank").at("maximum"), limits::ranks - 1);
    EXPECT_EQ(kernel.at("name").at("maxLength"), limits::name_length);
}

} // namespace
} // namespace danbi::graphs
