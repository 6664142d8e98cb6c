find_package(GTest REQUIRED)
include(GoogleTest)

# danbi_add_test(NAME SOURCES PATTERN... LIBRARIES ...) builds a GoogleTest program and registers its cases.
function(danbi_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    file(GLOB sources CONFIGURE_DEPENDS ${arg_SOURCES})
    add_executable(${name} ${sources})
    target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
    target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)
endfunction()

# danbi_add_python_tests(SUITE) makes each test_NAME.py of the folder one test, named SUITE.NAME.
# A COST makes long tests start first, even where ctest has not timed them yet.
find_program(DANBI_PYTHON python3 HINTS /usr/bin REQUIRED) # the system's own sees the system's packages
function(danbi_add_python_tests suite)
    file(GLOB files CONFIGURE_DEPENDS test_*.py)
    foreach(file IN LISTS files)
        string(REGEX REPLACE ".*/test_(.*)\\.py" "\\1" name ${file})
        add_test(NAME ${suite}.${name} COMMAND ${DANBI_PYTHON} -B -m pytest -q -p no:cacheprovider ${file})
        set_tests_properties(${suite}.${name} PROPERTIES
            COST 10 TIMEOUT 900 ENVIRONMENT "DANBI_BUILD_DIR=${PROJECT_BINARY_DIR};OPENBLAS_NUM_THREADS=1")
    endforeach()
endfunction()

add_subdirectory(support)
add_subdirectory(runtime)
add_subdirectory(graphs)
add_subdirectory(codegen)
add_subdirectory(plugins)
add_subdirectory(app)
add_subdirectory(end_to_end)
add_subdirectory(examples)
add_subdirectory(library)
add_subdirectory(python)
add_subdirectory(devices)
add_subdirectory(compatibility)
add_subdirectory(stress)
add_subdirectory(models)
add_subdirectory(lint)
add_subdirectory(fuzz EXCLUDE_FROM_ALL)
add_subdirectory(bench EXCLUDE_FROM_ALL)
