# These are GoogleTest cases that send Qt Test's mouse and keyboard events, so each gets a process of its own.
add_library(studio_driver STATIC studio_driver.cpp)
target_compile_options(studio_driver PRIVATE -O0)
target_link_libraries(studio_driver PUBLIC danbi_shell PRIVATE Qt6::Test)

add_executable(doomed_editor doomed_editor.cpp)
target_compile_options(doomed_editor PRIVATE -O0)
target_link_libraries(doomed_editor PRIVATE studio_driver)
set_target_properties(doomed_editor PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

danbi_add_test(shell_test
    SOURCES code_test.cpp files_test.cpp inspector_test.cpp recovery_test.cpp running_test.cpp studio_test.cpp
        window_test.cpp
        examples_test.cpp packs_test.cpp views_test.cpp
    LIBRARIES studio_driver danbi_test_support)
set_source_files_properties(recovery_test.cpp PROPERTIES
    COMPILE_DEFINITIONS DOOMED_EDITOR="$<TARGET_FILE:doomed_editor>")
add_dependencies(shell_test danbi danbi-studio doomed_editor)
if(TARGET danbi_runtime_mpi)
    target_sources(shell_test PRIVATE ranks_test.cpp)
    add_dependencies(shell_test danbi_runtime_mpi)
endif()

danbi_add_test(debugging_test
    SOURCES debugging_test.cpp studio_test.cpp
    LIBRARIES studio_driver danbi_test_support Qt6::Test)
add_dependencies(debugging_test danbi)
