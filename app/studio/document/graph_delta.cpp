// Elements are matched by id, and an edited one counts as leaving and coming back.
#include "app/studio/document/graph_delta.h"

#include "graphs/model/lookup.h"

#include <unordered_map>

namespace danbi::studio {
namespace {

using graphs::Graph;

// The list in `graph` that holds the same kind of element as `list`.
template <class List, class AnyGraph>
auto &same_list(AnyGraph &graph, const List &)
{
    std::conditional_t<std::is_const_v<AnyGraph>, const List, List> *found = nullptr;
    graphs::for_each_list(graph, [&](auto &each) {
        if constexpr (std::is_same_v<std::remove_cvref_t<decltype(each)>, List>)
            found = &each;
    });
    return *found;
}

template <class List>
std::unordered_map<ElementId, std::size_t> index_by_id(const List &list)
{
    std::unordered_map<ElementId, std::size_t> index(list.size());
    for (std::size_t i = 0; i < list.size(); ++i)
        index.emplace(list[i].id, i);
    return index;
}

// Moves out the elements at the ascending `places`.
template <class List>
List take(List &list, const std::vector<std::size_t> &places)
{
    List taken;
    if (places.empty())
        return taken;
    List rest;
    rest.reserve(list.size());
    for (std::size_t i = 0; i < list.size(); ++i) {
        const bool is_taken = taken.size() < places.size() && places[taken.size()] == i;
        (is_taken ? taken : rest).push_back(std::move(list[i]));
    }
    list = std::move(rest);
    return taken;
}

// The reverse of take().
template <class List>
void put(List &list, List elements, const std::vector<std::size_t> &places)
{
    if (places.empty())
        return;
    List all;
    all.reserve(list.size() + elements.size());
    for (std::size_t kept = 0, added = 0; kept + added < list.size() + elements.size();) {
        const bool is_added = added < places.size() && places[added] == all.size();
        all.push_back(std::move(is_added ? elements[added++] : list[kept++]));
    }
    list = std::move(all);
}

template <class Element>
bool only_moved(const Element &before, const Element &after)
{
    if constexpr (std::is_base_of_v<graphs::Node, Element>) {
        Element moved = before;
        moved.position = after.position;
        return moved == after && !(before == after);
    } else {
        return false;
    }
}

template <class List>
void describe(const List &leaving, const List &coming, Change &change)
{
    auto left = index_by_id(leaving);
    for (const auto &element : coming) {
        const auto match = left.extract(element.id);
        (match ? change.edited : change.added).push_back(element.id);
        change.only_moves = change.only_moves && match && only_moved(leaving[match.mapped()], element);
    }
    for (const auto &element : leaving)
        if (left.contains(element.id))
            change.removed.push_back(element.id);
    change.only_moves = change.only_moves && left.empty();
}

} // namespace

GraphDelta::GraphDelta(const Graph &before, Graph after, Extent extent) : coming_(std::move(after))
{
    graphs::for_each_list(coming_, [&](auto &list) {
        const auto &old_list = same_list(before, list);
        const auto old_index = index_by_id(old_list);
        Places &places = places_.emplace_back();
        std::size_t next_old = 0;
        for (std::size_t i = 0; i < list.size(); ++i) {
            const auto old = old_index.find(list[i].id);
            if (extent == Extent::whole || old == old_index.end() || old->second < next_old ||
                !(old_list[old->second] == list[i])) {
                places.coming.push_back(i);
                continue;
            }
            for (; next_old < old->second; ++next_old)
                places.leaving.push_back(next_old);
            ++next_old;
        }
        for (; next_old < old_list.size(); ++next_old)
            places.leaving.push_back(next_old);
        list = take(list, places.coming);
    });
}

bool GraphDelta::covers(const GraphDelta &next, const Graph &graph) const
{
    const auto only_edits = [](const Places &places) { return places.leaving == places.coming; };
    if (places_ != next.places_ || !std::ranges::all_of(places_, only_edits))
        return false;
    bool differs = false;
    auto places = places_.begin();
    graphs::for_each_list(coming_, [&](const auto &list) {
        for (std::size_t i = 0; i < list.size(); ++i)
            differs = differs || !(list[i] == same_list(graph, list)[places->leaving[i]]);
        ++places;
    });
    return differs;
}

Change GraphDelta::toggle(Graph &graph)
{
    // With the lists set aside, the graphs' own keys can be compared and swapped whatever they are.
    Graph lists, coming_lists;
    graphs::for_each_list(graph, [&](auto &list) {
        same_list(lists, list).swap(list);
        same_list(coming_lists, list).swap(same_list(coming_, list));
    });
    Change change{.only_moves = graph == coming_};
    std::swap(graph, coming_);

    auto places = places_.begin();
    graphs::for_each_list(graph, [&](auto &list) {
        list = std::move(same_list(lists, list));
        auto &leaving = same_list(coming_, list);
        auto &coming = same_list(coming_lists, list);
        leaving = take(list, places->leaving);
        describe(leaving, coming, change);
        put(list, std::move(coming), places->coming);
        std::swap(places->leaving, places->coming);
        ++places;
    });
    change.only_moves = change.only_moves && !change.edited.empty();
    return change;
}

} // namespace danbi::studio
