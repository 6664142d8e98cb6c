# `./run fuzz` builds these with clang, in a folder of their own. Any other build only lets lint see them.
add_custom_target(fuzzers)

# danbi_add_fuzzer(NAME SOURCES ... LIBRARIES ...) makes fuzz_NAME, which starts from seeds/NAME/ and uses
# the words of NAME.dict.
function(danbi_add_fuzzer name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_executable(fuzz_${name} ${arg_SOURCES})
    target_link_libraries(fuzz_${name} PRIVATE ${arg_LIBRARIES})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    add_dependencies(fuzzers fuzz_${name})
endfunction()

# A fuzzer that needs a few files of danbi_launch should not wait for the rest.
set(launch ${PROJECT_SOURCE_DIR}/app/services/launch)
add_library(danbi_fuzzed_protocol OBJECT ${launch}/json_limits.cpp ${launch}/message_reader.cpp
            ${launch}/protocol.cpp)
target_link_libraries(danbi_fuzzed_protocol PUBLIC danbi_graphs)

danbi_add_fuzzer(graph SOURCES graph.cpp checking.cpp LIBRARIES danbi_codegen danbi_test_support)
danbi_add_fuzzer(pack SOURCES pack.cpp checking.cpp LIBRARIES danbi_codegen danbi_test_support)
danbi_add_fuzzer(expression SOURCES expression.cpp LIBRARIES danbi_graphs)
danbi_add_fuzzer(messages SOURCES messages.cpp LIBRARIES danbi_fuzzed_protocol)
danbi_add_fuzzer(commands SOURCES commands.cpp LIBRARIES danbi_fuzzed_protocol danbi_test_graph)
add_subdirectory(readers)
