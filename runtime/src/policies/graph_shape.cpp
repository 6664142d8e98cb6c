#include "policies/graph_shape.h"

#include "base/components.h"

namespace danbi::runtime {

void GraphShape::find_cycles()
{
    Edges edges(kernels.size());
    for (const Edge &queue : queues)
        edges[queue.writer].push_back(queue.reader);
    components = strong_components(edges);
    for (const Edge &queue : queues)
        if (components[queue.writer] == components[queue.reader])
            kernels[queue.writer].in_cycle = true;
}

bool GraphShape::can_be_bypassed(QueueId queue) const
{
    const Edge &edge = queues[queue];
    const Node &writer = kernels[edge.writer], &reader = kernels[edge.reader];
    return !writer.dynamic && !writer.blocking && !reader.dynamic && !reader.blocking &&
           writer.outputs.size() == 1 && reader.inputs.size() == 1 && edge.peek == edge.pop &&
           !edge.feedback && edge.initial == 0;
}

} // namespace danbi::runtime
