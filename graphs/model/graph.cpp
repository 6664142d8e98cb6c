// The few things that the parts of a graph work out for themselves.
#include "graphs/model/graph.h"

#include <atomic>
#include <cmath>

namespace danbi::graphs {

ElementId new_id()
{
    static std::atomic<ElementId> last{0};
    return last.fetch_add(1, std::memory_order_relaxed) + 1;
}

Position Element::where(std::string_view key) const
{
    const Position position = written[key].spelling().position;
    return position.line ? position : written.spelling().position;
}

Point snapped(Point point)
{
    constexpr double step = 10;
    return {std::round(point.x / step) * step, std::round(point.y / step) * step};
}

bool Node::operator==(const Node &other) const
{
    return Element::operator==(other) && name == other.name && position == other.position;
}

PortRef PortRef::parse(std::string_view text)
{
    const std::size_t dot = text.rfind('.');
    if (dot == std::string_view::npos || dot + 1 == text.size())
        return {std::string(text), {}};
    return {std::string(text.substr(0, dot)), std::string(text.substr(dot + 1))};
}

std::string PortRef::text() const
{
    return port.empty() ? kernel : kernel + '.' + port;
}

bool Kernel::uses_subgraph() const
{
    return use.ends_with(".danbi") || use.find('/') != std::string::npos;
}

std::string Kernel::function_name() const
{
    return function.empty() ? name : function;
}

std::string Kernel::source_name() const
{
    return source.empty() ? function_name() + ".c" : source;
}

} // namespace danbi::graphs
