find_package(fmt REQUIRED)

add_library(danbi_debug STATIC
    breakpoint.cpp
    console.cpp
    console_commands.cpp
    gdb.cpp
    item_layout.cpp
    line_buffer.cpp
    pause_text.cpp
    received_graph.cpp
    reports.cpp
    run_client.cpp
    targets.cpp
    words.cpp)
target_compile_options(danbi_debug PRIVATE -Og) # it waits for people and for the run
target_link_libraries(danbi_debug PUBLIC danbi_launch PRIVATE fmt::fmt)
