// Asks into which pack a kernel goes, and saves it there.
#pragma once

namespace danbi::studio {

class FileCommands;
class GraphPage;

// For the selected kernel. Tells the user through `files` how it went.
void save_selected_kernel_into_pack(GraphPage &graph, FileCommands &files);

} // namespace danbi::studio
