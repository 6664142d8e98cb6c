danbi_add_test(debug_tests
    SOURCES attach_test.cpp commands_test.cpp random_steps_test.cpp words_test.cpp
        ${PROJECT_SOURCE_DIR}/tests/end_to_end/graphs.cpp
    LIBRARIES danbi_debug danbi_test_support)
add_dependencies(debug_tests danbi)
