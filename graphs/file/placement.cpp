#include "graphs/file/placement.h"

#include <algorithm>
#include <deque>
#include <unordered_map>

namespace danbi::graphs {
namespace {

// A place is the index of the old element that a new one follows.
using Places = std::unordered_map<std::string, std::size_t>;

bool is_in_file(const Element &element)
{
    return element.written.spelling().position.line != 0;
}

// This spreads the names that have no neighbour. It is FNV-1a, since std::hash differs between machines.
std::size_t place_by_name(const std::string &name, std::size_t places)
{
    std::uint32_t hash = 2166136261U;
    for (const unsigned char each : name)
        hash = (hash ^ each) * 16777619U;
    return hash % places;
}

// Puts each new element behind the old one at `place_of(element, count of old ones)`.
template <class T>
void interleave(std::vector<T> &list, const auto &place_of)
{
    const auto old_count = static_cast<std::size_t>(std::ranges::count_if(list, is_in_file));
    if (old_count == 0 || old_count == list.size())
        return;
    std::vector<std::vector<T>> followers(old_count);
    std::vector<T> old;
    for (T &element : list)
        (is_in_file(element) ? old : followers[place_of(element, old_count)]).push_back(std::move(element));
    list.clear();
    for (std::size_t i = 0; i < old_count; ++i) {
        list.push_back(std::move(old[i]));
        std::ranges::move(followers[i], std::back_inserter(list));
    }
}

// Gives a new kernel the place of the one that feeds it, or else of the one that it feeds.
Places kernel_places(const Graph &graph)
{
    Places places;
    std::deque<std::string> reached;
    for (const Kernel &kernel : graph.kernels)
        if (is_in_file(kernel)) {
            places.emplace(kernel.name, reached.size());
            reached.push_back(kernel.name);
        }
    std::unordered_map<std::string, std::vector<std::string>> neighbours;
    for (const auto &[near, far] : {std::pair{&Queue::from, &Queue::to}, {&Queue::to, &Queue::from}}) {
        for (const Queue &queue : graph.queues)
            neighbours[(queue.*near).kernel].push_back((queue.*far).kernel);
        for (std::size_t i = 0; i < reached.size(); ++i)
            for (const std::string &neighbour : neighbours[reached[i]])
                if (places.emplace(neighbour, places.at(reached[i])).second)
                    reached.push_back(neighbour);
    }
    return places;
}

} // namespace

Graph with_new_elements_placed(Graph graph)
{
    const Places of_kernels = kernel_places(graph);
    interleave(graph.kernels, [&](const Kernel &kernel, std::size_t count) {
        const auto found = of_kernels.find(kernel.name);
        return found != of_kernels.end() ? found->second : place_by_name(kernel.name, count);
    });

    // A queue follows the one into its writer, or else one out of it.
    Places of_queues;
    for (const auto end : {&Queue::to, &Queue::from}) {
        std::size_t index = 0;
        for (const Queue &queue : graph.queues)
            if (is_in_file(queue))
                of_queues.emplace((queue.*end).kernel, index++);
    }
    interleave(graph.queues, [&](const Queue &queue, std::size_t count) {
        for (const PortRef &end : {queue.from, queue.to})
            if (const auto found = of_queues.find(end.kernel); found != of_queues.end())
                return found->second;
        return place_by_name(queue.to.kernel, count);
    });
    return graph;
}

} // namespace danbi::graphs
