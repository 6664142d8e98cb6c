add_library(danbi_session STATIC
    output_buffer.cpp
    run_link.cpp
    run_options.cpp
    run_session.cpp)
set_target_properties(danbi_session PROPERTIES AUTOMOC ON)
target_link_libraries(danbi_session PUBLIC danbi_launch Qt6::Core)
