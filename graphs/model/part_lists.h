// The lists of elements that lie inside other elements.
#pragma once

#include "graphs/model/graph.h"

namespace danbi::graphs {

// Calls `visit(list, owner)` with each list of ports, parameters, buffer uses and fields.
template <class AnyGraph, class Visit>
void for_each_part_list(AnyGraph &graph, Visit visit)
{
    for (auto &kernel : graph.kernels) {
        visit(kernel.inputs, kernel);
        visit(kernel.outputs, kernel);
        visit(kernel.params, kernel);
        visit(kernel.buffers, kernel);
    }
    for (auto &record : graph.records)
        visit(record.fields, record);
}

} // namespace danbi::graphs
