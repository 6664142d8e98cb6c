find_package(Qt6 REQUIRED COMPONENTS DBus)

add_library(danbi_shell STATIC
    appearance.cpp
    desktop_portal.cpp
    docks.cpp
    draw_command.cpp
    files/export_dialog.cpp
    files/file_commands.cpp
    files/installed_examples.cpp
    files/pack_dialog.cpp
    files/pack_saving.cpp
    files/recovery.cpp
    files/relocation.cpp
    help.cpp
    main_window.cpp
    menus.cpp
    menus_debug.cpp
    menus_edit_view.cpp
    navigator.cpp
    pages/code_page.cpp
    pages/graph_page.cpp
    pages/page.cpp
    problem_list.cpp
    prompts.cpp
    recent_files.cpp
    run/advising.cpp
    run/build_preparation.cpp
    run/debug_controller.cpp
    run/profiling.cpp
    run/run_controller.cpp
    run/run_options_dialog.cpp
    run/view_controller.cpp
    status_bar.cpp
    tool_bar.cpp
    workspace.cpp)
set_target_properties(danbi_shell PROPERTIES AUTOMOC ON)
target_compile_options(danbi_shell PRIVATE -Og) # as for the panels
target_link_libraries(danbi_shell PUBLIC danbi_debugger danbi_panels danbi_viewers danbi_profiler danbi_codegen Qt6::DBus)

add_executable(danbi-studio main.cpp)
target_compile_definitions(danbi-studio PRIVATE DANBI_VERSION="${PROJECT_VERSION}")
target_link_libraries(danbi-studio PRIVATE danbi_shell)
add_dependencies(danbi-studio danbi)
