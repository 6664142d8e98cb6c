// Merges an element's fields into the table that it was read from.
#include "graphs/file/restyle.h"

#include "graphs/file/comments.h"
#include "graphs/file/value_text.h"

#include <algorithm>
#include <map>

namespace danbi::graphs {

namespace {

Value in_place_of(const Value &value, const Value &old)
{
    if (old.is_none() && !has_comments(value))
        return value;
    return value.spelled({old.spelling().position, value.spelling().text, old.spelling().comments});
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

} // namespace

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

} // namespace danbi::graphs
