// Walks every element, and names the key that was most likely meant.
#include "graphs/file/unread.h"

#include "graphs/file/decode.h"
#include "graphs/model/limits.h"
#include "graphs/model/lookup.h"
#include "graphs/model/names.h"

#include <fmt/core.h>

namespace danbi::graphs {

namespace {

template <class Type>
std::string_view shape_of()
{
    if constexpr (std::is_same_v<Type, bool>)
        return "true or false";
    else if constexpr (std::is_same_v<Type, std::string>)
        return "a string";
    else if constexpr (std::is_same_v<Type, PortRef>)
        return "a string, \"KERNEL.PORT\"";
    else if constexpr (std::is_same_v<Type, std::optional<std::int64_t>>)
        return "an integer";
    else if constexpr (std::is_same_v<Type, std::vector<Param>> ||
                       std::is_same_v<Type, std::vector<PackParam>>)
        return "a table";
    else if constexpr (std::is_same_v<Type, std::vector<BufferUse>>)
        return "a table of buffer names";
    else if constexpr (requires(Type list) { list.front().id; })
        return "an array of tables";
    else
        return "an array of strings";
}

struct KnownKey {
    std::string_view name;
    std::string_view shape;
    bool is_set = false;
};

template <class Type>
bool differs(const Type &field, const Type &by_default)
{
    if constexpr (requires { field.empty(); })
        return !field.empty();
    else
        return field != by_default;
}

template <class T>
std::vector<KnownKey> known_keys(const T &element)
{
    static const T blank;
    const auto describe_key = [&]<class Owner, class Type>(Key<Owner, Type> key) {
        return KnownKey{key.name, shape_of<Type>(), differs(element.*key.field, blank.*key.field)};
    };
    auto keys =
        std::apply([&](auto... key) { return std::vector<KnownKey>{describe_key(key)...}; }, keys_of<T>);
    if constexpr (std::is_same_v<T, Graph>)
        keys.insert(keys.end(), {{"format", "an integer", true}, {"layout", "a table", false}});
    return keys;
}

using Decoder = bool (*)(const Entry &, Element &);

Fix removal(ElementId id, const std::string &key)
{
    return {fmt::format("Remove '{}'", key), [=](Graph &graph) {
                if (Element *element = find_element(graph, id))
                    mark_read(*element, key);
            }};
}

Fix correction(ElementId id, const Entry &entry, const std::string &key, Decoder decode_into)
{
    return {fmt::format("Change '{}' to '{}'", entry.key, key), [=](Graph &graph) {
                Element *element = find_element(graph, id);
                if (!element || !std::ranges::count(element->unread, entry))
                    return;
                mark_read(*element, entry.key);
                if (!decode_into({key, entry.value}, *element))
                    element->unread.push_back({key, entry.value});
                // The new key takes over the old one's place and comments.
                std::vector<Entry> written = element->written.entries();
                std::erase_if(written, [&](const Entry &each) { return each.key == key; });
                for (Entry &each : written)
                    if (each.key == entry.key)
                        each.key = key;
                element->written = Value::table(std::move(written)).spelled(element->written.spelling());
            }};
}

std::optional<Problem> problem_for(const Element &element, const Entry &entry,
                                   const std::vector<KnownKey> &keys, Decoder decode_into)
{
    Problem problem{.position = entry.value.spelling().position, .field = entry.key};
    if (const KnownKey *key = find_name(keys, entry.key)) {
        if (key->is_set)
            return {};
        problem.message = fmt::format("'{}' must be {}", entry.key, key->shape);
        if (entry.value.is_table() && key->shape == "an array of tables")
            problem.message += ", so it needs one more pair of brackets";
        else if (!entry.value.is_table() && !entry.value.is_array())
            problem.message += ", not " + describe(entry.value.kind());
        problem.fix = removal(element.id, entry.key);
        return problem;
    }

    const std::vector<std::string_view> names = names_in(keys);
    problem.message = fmt::format("unknown key '{}'", entry.key);
    if (const std::string nearest = nearest_name(entry.key, names); !nearest.empty()) {
        problem.message += did_you_mean(nearest);
        if (!find_name(keys, nearest)->is_set && nearest != "layout")
            problem.fix = correction(element.id, entry, nearest, decode_into);
    } else {
        problem.message += "; the keys here are " + listed(names);
        problem.fix = removal(element.id, entry.key);
    }
    return problem;
}

// `owner` is the top-level element that holds this one, or is it. It is 0 for the document.
template <class T>
void walk(const T &element, ElementId owner, std::vector<Problem> &problems)
{
    if (!element.unread.empty()) {
        const std::vector<KnownKey> keys = known_keys(element);
        const Decoder decode_into = [](const Entry &entry, Element &target) {
            return decode_entry(entry, static_cast<T &>(target));
        };
        for (const Entry &entry : element.unread) {
            if (problems.size() >= limits::problems)
                return;
            if (auto problem = problem_for(element, entry, keys, decode_into)) {
                problem->element = owner;
                problem->part = owner && owner != element.id ? element.id : 0;
                problems.push_back(std::move(*problem));
            }
        }
    }
    for_each_key(element, [&](std::string_view, const auto &field) {
        if constexpr (requires { field.front().id; })
            for (const auto &part : field)
                walk(part, owner ? owner : part.id, problems);
    });
}

} // namespace

std::vector<Problem> unread_problems(const Graph &graph)
{
    std::vector<Problem> problems;
    walk(graph, 0, problems);
    return problems;
}

std::vector<Problem> unread_problems(const Pack &pack)
{
    std::vector<Problem> problems;
    walk(pack, 0, problems);
    return problems;
}

} // namespace danbi::graphs
