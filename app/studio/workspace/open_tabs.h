// The tabs that were open last, kept in the settings so that they come back after a restart.
#pragma once

#include <QStringList>

namespace danbi::studio {

class Workspace;

void remember_tabs(const Workspace &workspace);

// `named` are the files that the editor was started with. If one of them was not open, the user is at other
// work, and nothing comes back.
void restore_tabs(Workspace &workspace, const QStringList &named);

} // namespace danbi::studio
