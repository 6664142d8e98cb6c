add_library(danbi_debugger STATIC
    breakpoint_list.cpp
    breakpoint_table.cpp
    debug_panel.cpp
    debugger.cpp
    diagram_marks.cpp
    dialogs.cpp
    item_model.cpp
    item_plot.cpp
    items_pane.cpp
    subject.cpp
    terminal.cpp)
set_target_properties(danbi_debugger PROPERTIES AUTOMOC ON)
target_compile_options(danbi_debugger PRIVATE -Og) # as for the panels
target_link_libraries(danbi_debugger PUBLIC danbi_debug danbi_panels)
