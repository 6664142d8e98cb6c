add_library(danbi_canvas STATIC
    live/bottleneck.cpp
    live/figures.cpp
    live/live_run.cpp
    live/units.cpp
    routing/detour.cpp
    routing/router.cpp
    theme.cpp)
set_target_properties(danbi_canvas PROPERTIES AUTOMOC ON)
target_link_libraries(danbi_canvas PUBLIC danbi_graphs danbi_launch Qt6::Widgets PRIVATE Qt6::Svg)
