// The objects that do a window's work, in the order in which they need each other. Menus, bars and docks call
// them and hold no logic of their own.
#pragma once

#include "app/studio/canvas/canvas_commands.h"
#include "app/studio/controllers/debug_controller.h"
#include "app/studio/controllers/navigator.h"
#include "app/studio/controllers/run_controller.h"
#include "app/studio/controllers/tuning_controller.h"
#include "app/studio/files/file_commands.h"
#include "app/studio/files/recovery.h"
#include "app/studio/workspace/workspace.h"

namespace danbi::studio {

struct Controllers {
    Workspace &workspace;
    FileCommands files{workspace};
    Recovery recovery{workspace};
    Navigator navigator{workspace, files};
    RunController runs{workspace, files};
    TuningController tuning{workspace, runs};
    DebugController debugging{workspace, runs};
    CanvasActions canvas_actions{nullptr};
};

} // namespace danbi::studio
