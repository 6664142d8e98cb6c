# Each test program is built against the plain runtime and against each sanitized one.
foreach(variant "" _address _thread)
    add_library(danbi_test_graph${variant} STATIC test_graph.cpp test_ranks.cpp thread_transport.cpp)
    target_include_directories(danbi_test_graph${variant} PUBLIC ${PROJECT_SOURCE_DIR}/runtime/src)
    target_link_libraries(danbi_test_graph${variant} PUBLIC danbi_runtime${variant})
    target_compile_options(danbi_test_graph${variant} PRIVATE -O0)
endforeach()

set(sources block_test.cpp cluster_test.cpp dynamic_test.cpp host_test.cpp liveness_test.cpp misuse_test.cpp
    parts_test.cpp policies_test.cpp region_test.cpp stepping_test.cpp stopping_test.cpp)
danbi_add_test(danbi_runtime_tests SOURCES ${sources} LIBRARIES danbi_test_graph danbi_test_support)

foreach(variant _address _thread)
    set(name danbi_runtime_tests${variant})
    add_executable(${name} ${sources})
    target_link_libraries(${name} PRIVATE danbi_test_graph${variant} danbi_test_support GTest::gmock GTest::gtest_main)
    target_compile_options(${name} PRIVATE -O0 -g1)
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    set_target_properties(${name} danbi_test_graph${variant} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    add_test(NAME runtime${variant}_sanitizer COMMAND ${name} --gtest_brief=1)
    set_tests_properties(runtime${variant}_sanitizer PROPERTIES TIMEOUT 900)
endforeach()

# The public headers are C too; the C++ tests above include them all.
add_library(danbi_c_headers OBJECT c_headers.c)
target_link_libraries(danbi_c_headers PRIVATE danbi_runtime)
target_compile_options(danbi_c_headers PRIVATE -Werror -Wshadow -Wconversion -Wstrict-prototypes)
