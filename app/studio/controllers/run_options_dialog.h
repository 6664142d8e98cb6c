// Asks for the options of a graph's runs that are not on the toolbar.
#pragma once

namespace danbi::studio {

class GraphPage;

// Changes `graph.run_options`. Returns whether the user asked to run with them now.
bool edit_run_options(GraphPage &graph);

} // namespace danbi::studio
