add_library(danbi_canvas STATIC
    canvas.cpp
    canvas_commands.cpp
    live/bottleneck.cpp
    live/figures.cpp
    live/live_run.cpp
    live/units.cpp
    picture.cpp
    routing/detour.cpp
    routing/router.cpp
    scene/brush.cpp
    scene/card_item.cpp
    scene/card_painting.cpp
    scene/drawing.cpp
    scene/edge_item.cpp
    scene/legend.cpp
    scene/overlay.cpp
    scene/tags.cpp
    scene/ticket_marks.cpp
    theme.cpp
    tools/clipboard.cpp
    tools/commands.cpp
    tools/hit.cpp
    tools/menus.cpp
    tools/pointer.cpp
    tools/prompts.cpp
    tools/select_gestures.cpp
    tools/stepping.cpp
    tools/wire_gesture.cpp
    tools/wording.cpp
    view/accessibility.cpp
    view/canvas_view.cpp
    view/chooser.cpp
    view/minimap.cpp
    view/note_editor.cpp)
set_target_properties(danbi_canvas PROPERTIES AUTOMOC ON)
target_link_libraries(danbi_canvas PUBLIC danbi_document danbi_launch Qt6::Widgets PRIVATE Qt6::Svg)
