# danbi_add_qt_test(NAME SOURCES ... LIBRARIES ...) builds a Qt Test program that needs no display.
function(danbi_add_qt_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_executable(${name} ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} Qt6::Test)
    target_compile_options(${name} PRIVATE -O0)
    set_target_properties(${name} PROPERTIES AUTOMOC ON
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=offscreen TIMEOUT 600)
endfunction()

add_subdirectory(launch)
add_subdirectory(cli)
add_subdirectory(debug)

if(DANBI_STUDIO)
    find_package(Qt6 REQUIRED COMPONENTS Test)
    add_subdirectory(document)
    add_subdirectory(canvas)
    add_subdirectory(panels)
    add_subdirectory(viewers)
    add_subdirectory(shell)
endif()
