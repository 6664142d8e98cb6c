// Asks where to export. No stock dialog takes both a folder that is yet to be made and one that exists.
#pragma once

#include <QString>

class QWidget;

namespace danbi::studio {

// An absolute path, or nothing if the user cancels. A relative answer is taken from the graph's folder.
QString choose_export_folder(QWidget *parent, const QString &graph_file);

} // namespace danbi::studio
