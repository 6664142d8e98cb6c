# The tests have their own runtimes, with assertions: a plain one, and one for each sanitizer. The vptr check needs a
# C++ library that clang does not link into a C program.
set(flags_address -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=undefined)
set(flags_thread -fsanitize=thread)
danbi_read_parts()

# Optimising pays only where the workers spend their time. A fuzzer's build sets its own level.
if(NOT CMAKE_BUILD_TYPE STREQUAL Fuzz)
    set(level_hot -O1)
    set(level_cluster -O0)
    set(level_cold -O0)
endif()

foreach(variant "" _address _thread)
    set(flags -UNDEBUG -g1 -fno-omit-frame-pointer ${flags${variant}})
    set(runtime danbi_checked_runtime${variant})
    add_library(${runtime} STATIC)
    foreach(part hot cluster cold)
        danbi_compile_as_one(${runtime}_${part} "${${part}_sources}" ${flags} ${level_${part}})
        set_target_properties(${runtime}_${part} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
        target_sources(${runtime} PRIVATE $<TARGET_OBJECTS:${runtime}_${part}>)
    endforeach()
    target_compile_options(${runtime} INTERFACE ${flags})
    target_link_options(${runtime} INTERFACE ${flags${variant}})
    target_link_libraries(${runtime} PUBLIC danbi_runtime_needs)

    add_library(danbi_test_graph${variant} STATIC test_graph.cpp test_ranks.cpp thread_transport.cpp)
    target_include_directories(danbi_test_graph${variant} PUBLIC ${PROJECT_SOURCE_DIR}/runtime/src)
    target_link_libraries(danbi_test_graph${variant} PUBLIC ${runtime})
    target_compile_options(danbi_test_graph${variant} PRIVATE -O0)
endforeach()

danbi_add_test(danbi_runtime_tests SOURCES *_test.cpp LIBRARIES danbi_test_graph danbi_test_support)
get_target_property(sources danbi_runtime_tests SOURCES)

foreach(variant _address _thread)
    set(name danbi_runtime_tests${variant})
    add_executable(${name} ${sources})
    target_link_libraries(${name} PRIVATE danbi_test_graph${variant} danbi_test_support GTest::gmock GTest::gtest_main)
    target_compile_options(${name} PRIVATE -O0)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    set_target_properties(${name} danbi_test_graph${variant} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    add_test(NAME runtime${variant}_sanitizer COMMAND ${name} --gtest_brief=1)
    set_tests_properties(runtime${variant}_sanitizer PROPERTIES COST 20 TIMEOUT 900)
endforeach()

# The public headers are C too; the C++ tests above include them all.
add_library(danbi_c_headers OBJECT c_headers.c)
target_link_libraries(danbi_c_headers PRIVATE danbi_runtime_needs)
target_compile_options(danbi_c_headers PRIVATE -Werror -Wshadow -Wconversion -Wstrict-prototypes)
