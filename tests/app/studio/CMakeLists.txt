find_package(Qt6 REQUIRED COMPONENTS Test)
find_package(rapidcheck REQUIRED)

danbi_add_test(document_tests SOURCES document/*.cpp LIBRARIES danbi_document danbi_test_support rapidcheck)
danbi_add_test(canvas_tests SOURCES canvas/*.cpp LIBRARIES danbi_canvas danbi_test_support Qt6::Test)
# These two need no window. The panels themselves, and probes on a real run, are driven in shell/.
danbi_add_test(panels_tests SOURCES panels/*.cpp LIBRARIES danbi_panels)
danbi_add_test(viewers_tests SOURCES viewers/*.cpp LIBRARIES danbi_viewers Qt6::Test)

add_library(studio_driver STATIC driver/studio_driver.cpp)
target_compile_options(studio_driver PRIVATE -O0)
target_link_libraries(studio_driver PUBLIC danbi_shell Qt6::Test)

add_executable(doomed_editor driver/doomed_editor.cpp)
target_compile_options(doomed_editor PRIVATE -O0)
target_link_libraries(doomed_editor PRIVATE studio_driver)
set_target_properties(doomed_editor PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

# These cases send Qt Test's mouse and keyboard events to a whole window, each in a process of its own.
danbi_add_test(window_tests SOURCES profiler/*.cpp shell/*.cpp LIBRARIES studio_driver danbi_test_support)
target_compile_definitions(window_tests PRIVATE DOOMED_EDITOR="$<TARGET_FILE:doomed_editor>")
add_dependencies(window_tests danbi danbi-studio doomed_editor)
if(TARGET danbi_runtime_mpi)
    add_dependencies(window_tests danbi_runtime_mpi)
else()
    set_source_files_properties(shell/ranks_test.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()
