// From a Graph to text.
#include "graphs/file/writer.h"

#include "graphs/file/disk.h"
#include "graphs/file/keys.h"
#include "graphs/file/migration.h"
#include "graphs/file/restyle.h"
#include "graphs/file/toml_out.h"
#include "graphs/file/value_text.h"
#include "graphs/model/limits.h"
#include "graphs/model/lookup.h"

#include <climits>
#include <cmath>
#include <unordered_set>

namespace danbi::graphs {

namespace {

template <class T>
std::vector<FieldValue> fields_of(const T &element);

Value encode(const std::optional<std::int64_t> &number)
{
    return number ? Value(*number) : Value();
}

Value encode(const PortRef &end)
{
    return end.text();
}

template <std::derived_from<Element> T>
Value encode(const T &element)
{
    return restyled_table(fields_of(element), element);
}

Entry entry_for(const Param &param)
{
    const bool is_bare = param.type.empty() && param.note.empty() && param.unread.empty() &&
                         !param.value.is_none() && !param.value.is_table();
    return {param.name, is_bare ? restyled(param.value, param.written) : encode(param)};
}

Entry entry_for(const BufferUse &use)
{
    return {use.field, restyled(use.buffer, use.written)};
}

template <class T>
Value encode(const std::vector<T> &list)
{
    if constexpr (std::is_same_v<T, Param> || std::is_same_v<T, BufferUse>) {
        std::vector<Entry> entries;
        std::unordered_set<std::string> keys;
        for (const T &each : list) {
            Entry &entry = entries.emplace_back(entry_for(each));
            // TOML cannot say a key twice, and the file must open again.
            while (!keys.insert(entry.key).second)
                entry.key += '_';
        }
        return Value::table(std::move(entries));
    } else {
        std::vector<Value> items;
        items.reserve(list.size());
        for (const T &each : list) {
            if constexpr (std::is_same_v<T, std::string>)
                items.emplace_back(each);
            else
                items.push_back(encode(each));
        }
        return Value::array(std::move(items));
    }
}

template <class Type>
FieldValue field_value(std::string_view key, const Type &field, const Type &by_default)
{
    FieldValue result{.key = key, .is_default = field == by_default};
    if constexpr (std::is_convertible_v<Type, Value>)
        result.value = field;
    else
        result.value = encode(field);
    result.holds_parts = requires { field.front().id; };
    return result;
}

template <class T>
std::vector<FieldValue> fields_of(const T &element)
{
    static const T blank;
    return std::apply(
        [&](auto... key) {
            return std::vector{field_value(key.name, element.*key.field, blank.*key.field)...};
        },
        keys_of<T>);
}

Value coordinate(double value)
{
    value = std::isnan(value) ? 0 : std::clamp(value, -limits::coordinate, limits::coordinate);
    return value == std::floor(value) ? Value(static_cast<std::int64_t>(value)) : Value(value);
}

// Lines stay in the order in which they were read, and new ones follow.
FieldValue layout_of(const Graph &graph)
{
    std::vector<Entry> entries;
    std::unordered_set<std::string> keys;
    for_each_node_list(graph, [&]<class T>(const std::vector<T> &nodes) {
        for (const T &node : nodes) {
            std::string key = std::string(layout_prefix<T>) + node.name;
            if (!node.position || !keys.insert(key).second)
                continue;
            const Value point = Value::array({coordinate(node.position->x), coordinate(node.position->y)});
            entries.push_back({std::move(key), restyled(point, node.written_position)});
        }
    });
    for (const Entry &entry : graph.layout.unread)
        if (keys.insert(entry.key).second)
            entries.push_back(entry);
    std::ranges::stable_sort(entries, {}, [](const Entry &entry) {
        const Position position = entry.value.spelling().position;
        return position.line ? position : Position{INT_MAX, 0};
    });
    const bool is_empty = entries.empty();
    return {.key = "layout",
            .value = Value::table(std::move(entries)),
            .is_default = is_empty,
            .holds_parts = true};
}

} // namespace

std::string write_graph(const Graph &graph)
{
    std::vector<FieldValue> fields = fields_of(graph);
    fields.insert(fields.begin(), {.key = "format", .value = format_of(graph.written)});
    fields.push_back(layout_of(graph));
    return print_toml(restyled_table(fields, graph));
}

std::optional<std::string> save_graph(const Graph &graph, const std::filesystem::path &path)
{
    return save_file(path, write_graph(graph));
}

std::string write_value(const Value &value)
{
    std::string text;
    append_flat(text, value);
    return text;
}

} // namespace danbi::graphs
