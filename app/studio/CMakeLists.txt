find_package(Qt6 6.4 REQUIRED COMPONENTS DBus Svg Widgets GLOBAL)
set(CMAKE_AUTOMOC ON)
set(CMAKE_AUTOMOC_MOC_OPTIONS -D_GLIBCXX_CONCEPTS) # Qt 6.4's moc cannot parse libstdc++'s <concepts>

# Widgets spend their time in Qt's own code, so optimising them further would only slow the build.
set(widget_options $<$<CONFIG:Release>:-O1>)

# danbi_add_widgets(NAME LIBRARY...) is danbi_add_library with Qt's headers precompiled.
function(danbi_add_widgets name)
    danbi_add_library(${name} ${ARGN})
    target_compile_options(${name} PRIVATE ${widget_options})
    target_precompile_headers(${name} REUSE_FROM danbi_canvas)
endfunction()

# Bottom to top. The first two have no widgets.
set(layers session document canvas panels viewers debugger profiler workspace files controllers shell)
foreach(layer IN LISTS layers)
    add_subdirectory(${layer})
endforeach()

add_executable(danbi-studio main.cpp)
set_target_properties(danbi-studio PROPERTIES AUTOMOC OFF)
target_compile_options(danbi-studio PRIVATE -O0)
target_compile_definitions(danbi-studio PRIVATE DANBI_VERSION="${PROJECT_VERSION}")
target_link_libraries(danbi-studio PRIVATE danbi_shell)
add_dependencies(danbi-studio danbi)
