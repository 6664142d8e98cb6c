// The objects that do a window's work, in the order in which they need each other. Menus, bars and docks call
// them and hold no logic of their own.
#pragma once

#include "app/canvas/canvas_commands.h"
#include "app/shell/files/file_commands.h"
#include "app/shell/files/recovery.h"
#include "app/shell/navigator.h"
#include "app/shell/run/debug_controller.h"
#include "app/shell/run/run_controller.h"
#include "app/shell/workspace.h"

namespace danbi::studio {

struct Controllers {
    Workspace &workspace;
    FileCommands files{workspace};
    Recovery recovery{workspace};
    Navigator navigator{workspace, files};
    RunController runs{workspace, files};
    DebugController debugging{workspace, runs};
    CanvasActions canvas_actions{nullptr};
};

} // namespace danbi::studio
