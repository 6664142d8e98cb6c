// The graphs that were opened last, kept in the user's settings and shared by all windows.
#pragma once

#include <QStringList>

namespace danbi::studio {

// Newest first, without those that no longer exist.
QStringList recent_files();
void note_recent_file(const QString &path);

} // namespace danbi::studio
