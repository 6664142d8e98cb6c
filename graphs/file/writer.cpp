// From a Graph to text. Values get the order, comments and spelling of those that were read.
#include "graphs/file/writer.h"

#include "graphs/file/comments.h"
#include "graphs/file/disk.h"
#include "graphs/file/keys.h"
#include "graphs/file/migration.h"
#include "graphs/file/toml_out.h"
#include "graphs/file/value_text.h"
#include "graphs/model/limits.h"
#include "graphs/model/lookup.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_set>

namespace danbi::graphs {

namespace {

// What one of an element's fields holds.
struct FieldValue {
    std::string_view key;
    Value value;
    bool is_default = false;  // then it is written only if the file spelled it out
    bool holds_parts = false; // elements, which bring their own comments
};

Value in_place_of(const Value &value, const Value &old)
{
    if (old.is_none() && !has_comments(value))
        return value;
    return value.spelled({old.spelling().position, value.spelling().text, old.spelling().comments});
}

// `value` in the place of `old`, with all the comments that `old` had.
Value restyled(const Value &value, const Value &old)
{
    if (value == old)
        return old;
    std::vector<std::string> lost, kept;
    gather_inner_comments(old, lost);
    gather_inner_comments(value, kept);
    std::ranges::sort(kept);
    std::erase_if(lost, [&](const std::string &line) { return std::ranges::binary_search(kept, line); });
    return with_comments_above(in_place_of(value, old), lost);
}

auto find_key(auto &entries, std::string_view key)
{
    return std::ranges::find_if(entries, [&](const auto &entry) { return entry.key == key; });
}

// A field that has been set displaces an unread value. If that was more than a word, a comment keeps it.
Value over_unread(const Value &value, const Entry &unread)
{
    Value placed = restyled(value, unread.value);
    if (!unread.value.is_table() && !unread.value.is_array())
        return placed;
    std::string comment = "# " + key_text(unread.key) + " = ";
    append_flat(comment, unread.value);
    return with_comments_above(placed, {comment});
}

// None if the key is not to be written.
Value value_of(const FieldValue &field, const Element &element)
{
    const Value &old = element.written[field.key];
    if (const auto unread = find_key(element.unread, field.key); unread != element.unread.end())
        return field.is_default ? unread->value : over_unread(field.value, *unread);
    if (field.is_default)
        return old == field.value ? old : Value();
    return field.holds_parts ? in_place_of(field.value, old) : restyled(field.value, old);
}

void add_unknown_keys(std::vector<Entry> &entries, const std::vector<FieldValue> &fields,
                      const Element &element)
{
    std::map<std::string_view, const Value *> unknown;
    for (const Entry &unread : element.unread)
        if (find_key(fields, unread.key) == fields.end())
            unknown.emplace(unread.key, &unread.value);
    for (Entry &entry : entries)
        if (const auto found = unknown.extract(entry.key))
            entry.value = *found.mapped();
    for (const auto &[key, value] : unknown)
        entries.push_back({std::string(key), *value});
}

// The table of an element: its keys as they were read, and new ones where `fields` has them.
Value restyled_table(const std::vector<FieldValue> &fields, const Element &element)
{
    // What stays none has been removed.
    std::vector<Entry> entries;
    for (const Entry &old : element.written.entries())
        entries.push_back({old.key, {}});

    std::ptrdiff_t next = 0;
    for (const FieldValue &field : fields) {
        Value value = value_of(field, element);
        if (value.is_none())
            continue;
        auto entry = find_key(entries, field.key);
        if (entry == entries.end())
            entry = entries.insert(entries.begin() + next, {std::string(field.key), {}});
        entry->value = std::move(value);
        next = entry - entries.begin() + 1;
    }

    add_unknown_keys(entries, fields, element);

    Spelling spelling = element.written.spelling();
    spelling.text.clear();
    for (const Entry &entry : entries)
        if (entry.value.is_none())
            gather_own_comments(element.written[entry.key], spelling.comments.above);
    std::erase_if(entries, [](const Entry &entry) { return entry.value.is_none(); });
    return Value::table(std::move(entries)).spelled(std::move(spelling));
}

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
    const bool is_bare = param.type.empty() && param.note.empty() && param.unread.empty() && !param.live &&
                         static_cast<const Bounds &>(param) == Bounds() && !param.value.is_none() &&
                         !param.value.is_table();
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

// Lines stay in the order in which they were read, and a new one follows that of the node before it.
FieldValue layout_of(const Graph &graph)
{
    std::multimap<Position, Entry> lines;
    std::unordered_set<std::string> keys;
    Position last;
    const auto add = [&](Entry entry) {
        if (const Position read_at = entry.value.spelling().position; read_at.line)
            last = read_at;
        lines.emplace(last, std::move(entry));
    };
    for_each_node_list(graph, [&]<class T>(const std::vector<T> &nodes) {
        for (const T &node : nodes) {
            std::string key = std::string(layout_prefix<T>) + node.name;
            if (!node.position || !keys.insert(key).second)
                continue;
            const Value point = Value::array({coordinate(node.position->x), coordinate(node.position->y)});
            add({std::move(key), restyled(point, node.written_position)});
        }
    });
    for (const Entry &entry : graph.layout.unread)
        if (keys.insert(entry.key).second)
            add(entry);
    std::vector<Entry> entries;
    entries.reserve(lines.size());
    for (auto &[position, entry] : lines)
        entries.push_back(std::move(entry));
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
