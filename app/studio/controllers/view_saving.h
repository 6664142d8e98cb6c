// Asks where a view's data or picture should go, and saves it there.
#pragma once

#include <QString>

namespace danbi::studio {

class FileCommands;
class ViewTile;

// `graph_path` suggests the folder. The view is held meanwhile, so that what is saved is what the user saw.
void save_view(ViewTile &tile, bool as_picture, const QString &graph_path, FileCommands &files);

} // namespace danbi::studio
