find_path(KISSFFT_INCLUDE_DIR kissfft/kissfft.hh REQUIRED)

add_library(danbi_viewers STATIC
    channels.cpp
    instruments/histogram.cpp
    instruments/image.cpp
    instruments/scope.cpp
    instruments/spectrum.cpp
    instruments/text.cpp
    plot/axis.cpp
    plot/plot.cpp
    plot/plot_painting.cpp
    view_settings.cpp
    view_spec.cpp
    view_tile.cpp
    views_panel.cpp)
set_target_properties(danbi_viewers PROPERTIES AUTOMOC ON)
target_include_directories(danbi_viewers SYSTEM PRIVATE ${KISSFFT_INCLUDE_DIR})
target_link_libraries(danbi_viewers PUBLIC danbi_panels)
