#include "graphs/file/merge.h"

#include "graphs/file/comments.h"
#include "graphs/file/refusal.h"
#include "graphs/file/toml_in.h"
#include "graphs/file/toml_out.h"

#include <algorithm>
#include <map>
#include <optional>

namespace danbi::graphs {
namespace {

std::vector<std::string> own_comments(const Value &value)
{
    std::vector<std::string> lines;
    gather_own_comments(value, lines);
    return lines;
}

// Comments count, so that a branch that has only written one does not lose it.
bool is_unchanged(const Value &value, const Value &base)
{
    std::vector<std::string> inner, base_inner;
    gather_inner_comments(value, inner);
    gather_inner_comments(base, base_inner);
    return value == base && inner == base_inner && own_comments(value) == own_comments(base);
}

// Sections are printed in the order of their lines, and those of the other branch's file would mislead that.
Value without_lines(const Value &value, int depth)
{
    Spelling spelling = value.spelling();
    spelling.position = {};
    std::vector<Value> items = value.items();
    if (depth == 1 || items.empty())
        return value.spelled(std::move(spelling));
    for (Value &item : items)
        item = without_lines(item, depth - 1);
    return Value::array(std::move(items)).spelled(std::move(spelling));
}

// Gives a table's entries, or the sections of a list under what tells them apart. Deeper lists, such as
// ports, have no parts, since their order matters.
std::optional<std::vector<Entry>> parts_of(const Value &value, int depth)
{
    if (value.is_table() || value.is_none())
        return value.entries();
    if (!value.is_array() || depth > 1)
        return std::nullopt;
    std::vector<Entry> parts;
    std::map<std::string, int> uses;
    for (const Value &item : value.items()) {
        const std::string name = item["name"].string() + item["issuer"].string() + item["to"].string();
        if (name.empty() || ++uses[name] > 1)
            return std::nullopt;
        parts.push_back({name, item});
    }
    return parts;
}

class ValueMerger {
public:
    std::vector<std::string> conflicts;

    // None stands for a value that is absent.
    Value merge(const Value &base, const Value &ours, const Value &theirs, const std::string &path, int depth)
    {
        if (is_unchanged(theirs, base) || is_unchanged(theirs, ours))
            return ours;
        const auto base_parts = parts_of(base, depth), our_parts = parts_of(ours, depth),
                   their_parts = parts_of(theirs, depth);
        // Two new elements of one name are not versions of each other, but two new lists of them can be
        // joined.
        const bool can_part = base_parts && our_parts && their_parts && ours.kind() == theirs.kind() &&
                              (!base.is_none() || depth < 2 || path.ends_with("params"));
        if (is_unchanged(ours, base) && (!can_part || depth > 1))
            return in_our_place(theirs, ours, depth);
        if (!can_part) {
            const bool is_removed = ours.is_none() || theirs.is_none();
            if (!path.starts_with("layout"))
                conflicts.push_back(path);
            else if (!is_removed)
                return ours.spelled(merge_comments(base, ours, theirs, path));
            return is_removed ? Value() : ours;
        }

        std::vector<Entry> parts = merge_parts(*base_parts, *our_parts, *their_parts, path, ours, depth);
        Spelling spelling = merge_comments(base, ours, theirs, path);
        if (ours.is_table())
            return Value::table(std::move(parts)).spelled(std::move(spelling));
        std::vector<Value> items;
        items.reserve(parts.size());
        for (const Entry &part : parts)
            items.push_back(part.value);
        return Value::array(std::move(items)).spelled(std::move(spelling));
    }

private:
    // Gives our spelling, with the comments of the branch that has changed them.
    Spelling merge_comments(const Value &base, const Value &ours, const Value &theirs,
                            const std::string &path)
    {
        Spelling spelling = ours.spelling();
        if (own_comments(ours) == own_comments(base))
            spelling.comments = theirs.spelling().comments;
        else if (own_comments(theirs) != own_comments(base) && own_comments(theirs) != own_comments(ours))
            conflicts.push_back(path.empty() ? "the file's comments" : path + ": its comments");
        return spelling;
    }

    static Value in_our_place(const Value &theirs, const Value &ours, int depth)
    {
        if (theirs.is_none())
            return theirs;
        const Value placed = without_lines(theirs, depth == 1 ? 2 : 1);
        Spelling spelling = placed.spelling();
        spelling.position = ours.spelling().position;
        return placed.spelled(std::move(spelling));
    }

    // A part that only they have follows the one that it follows in their file.
    std::vector<Entry> merge_parts(const std::vector<Entry> &base, std::vector<Entry> parts,
                                   const std::vector<Entry> &theirs, const std::string &path,
                                   const Value &whole, int depth)
    {
        std::ptrdiff_t next = 0;
        for (const Entry &part : theirs) {
            auto own = std::ranges::find(parts, part.key, &Entry::key);
            if (own == parts.end())
                own = parts.insert(parts.begin() + next, {part.key, {}});
            next = own - parts.begin() + 1;
        }
        const Value old = Value::table(base), other = Value::table(theirs);
        for (Entry &part : parts) {
            const std::string name = path.empty()       ? part.key
                                     : whole.is_array() ? path + " '" + part.key + "'"
                                                        : path + ": " + part.key;
            part.value = merge(old[part.key], part.value, other[part.key], name, depth + 1);
        }
        std::erase_if(parts, [](const Entry &part) { return part.value.is_none(); });
        return parts;
    }
};

} // namespace

Merged merge_graph_files(std::string_view base, std::string_view ours, std::string_view theirs)
try {
    const Value our_document = parse_document(ours), their_document = parse_document(theirs);
    // The same key may mean something else in another format.
    if (our_document["format"] != their_document["format"])
        return {.conflicts = {"its format. Run `danbi upgrade` on the older branch, and merge again"}};
    ValueMerger merger;
    const Value merged = merger.merge(parse_document(base), our_document, their_document, "", 0);
    return {print_toml(merged), std::move(merger.conflicts)};
} catch (const Refusal &refusal) {
    return {.conflicts = {"the whole file, since one of its versions cannot be read: " + refusal.message}};
}

} // namespace danbi::graphs
