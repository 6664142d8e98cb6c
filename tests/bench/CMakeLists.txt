# None of this is built by default: `./run bench` builds the target `benchmarks`.
find_package(fmt REQUIRED)
find_package(TBB QUIET)

add_custom_target(benchmarks)

function(danbi_add_benchmark_program name)
    add_executable(${name} ${ARGN})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    add_dependencies(benchmarks ${name})
endfunction()

# A peer is a program of its own, compiled with the flags that kernels get.
function(danbi_add_peer name)
    danbi_add_benchmark_program(${name} peers/${name}.cpp)
    target_compile_options(${name} PRIVATE -O3 -march=native -ffp-contract=off)
    target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

danbi_add_benchmark_program(danbi_bench
    commands.cpp
    comparison.cpp
    examples.cpp
    main.cpp
    pipeline.cpp
    response.cpp)
target_link_libraries(danbi_bench PRIVATE danbi_test_support fmt::fmt)
add_dependencies(danbi_bench danbi)

danbi_add_peer(plain_loop)
if(TBB_FOUND)
    danbi_add_peer(tbb_pipeline TBB::tbb)
    danbi_add_peer(tbb_sort TBB::tbb)
endif()

if(DANBI_STUDIO)
    add_subdirectory(editor)
    add_subdirectory(window)
    add_dependencies(benchmarks danbi_bench_editor)
endif()
