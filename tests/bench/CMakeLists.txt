# None of this is built by default: `./run bench` builds the target `benchmarks`.
find_package(TBB QUIET)
find_package(PkgConfig REQUIRED)
# GNU Radio's own CMake package wants Python, and its .pc files leave out what its headers use.
pkg_check_modules(GNU_RADIO QUIET IMPORTED_TARGET gnuradio-blocks gnuradio-filter spdlog volk)
pkg_check_modules(FFTW QUIET IMPORTED_TARGET fftw3f)
pkg_check_modules(SOXR QUIET IMPORTED_TARGET soxr)

add_custom_target(benchmarks)

function(danbi_add_benchmark_program name)
    add_executable(${name} ${ARGN})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    add_dependencies(benchmarks ${name})
endfunction()

# A peer is a program of its own, compiled with the flags that kernels get.
function(danbi_add_peer name)
    danbi_add_benchmark_program(${name} peers/${name}.cpp)
    target_compile_options(${name} PRIVATE -O3 -march=native ${DANBI_KERNEL_FLAGS})
    target_link_libraries(${name} PRIVATE ${ARGN})
    add_dependencies(danbi_bench ${name})
endfunction()

danbi_add_benchmark_program(danbi_bench
    arrays.cpp
    commands.cpp
    comparison.cpp
    curves.cpp
    cycles.cpp
    devices.cpp
    dsp.cpp
    examples.cpp
    floats.cpp
    goals.cpp
    knob.cpp
    large_graphs.cpp
    links.cpp
    live_params.cpp
    log_report.cpp
    main.cpp
    observing.cpp
    paper.cpp
    pipeline.cpp
    plot.cpp
    prediction.cpp
    python_kernel.cpp
    ranks.cpp
    response.cpp
    scaling.cpp
    sound.cpp
    sweeps.cpp
    video.cpp)
target_compile_options(danbi_bench PRIVATE -ffp-contract=off)
target_include_directories(danbi_bench PRIVATE ${PROJECT_SOURCE_DIR}/runtime/src)
target_link_libraries(danbi_bench PRIVATE danbi_advice danbi_history danbi_test_support fmt::fmt)
add_dependencies(danbi_bench danbi plain_driver)

add_library(plain_driver STATIC plain/calls.cpp plain/loop.cpp)
target_include_directories(plain_driver PRIVATE ${PROJECT_SOURCE_DIR}/runtime/include ${PROJECT_SOURCE_DIR}/runtime/src)

danbi_add_peer(c_loop)
danbi_add_peer(c_pll)
danbi_add_peer(plain_loop)
danbi_add_peer(threads)
if(TBB_FOUND)
    danbi_add_peer(tbb_flow_graph TBB::tbb)
    danbi_add_peer(tbb_multiply TBB::tbb)
    danbi_add_peer(tbb_pipeline TBB::tbb)
    danbi_add_peer(tbb_sort TBB::tbb)
endif()

if(TARGET danbi_runtime_mpi)
    danbi_add_peer(mpi_stream MPI::MPI_C)
    add_dependencies(danbi_bench danbi_runtime_mpi)
endif()

if(GNU_RADIO_FOUND)
    danbi_add_peer(gnu_radio PkgConfig::GNU_RADIO)
    danbi_add_peer(gnu_radio_knob PkgConfig::GNU_RADIO)
endif()

if(TARGET replay_radio)
    add_dependencies(danbi_bench replay_radio)
endif()

if(FFTW_FOUND)
    danbi_add_peer(fftw PkgConfig::FFTW)
endif()

if(SOXR_FOUND)
    danbi_add_peer(soxr PkgConfig::SOXR)
endif()

if(DANBI_STUDIO)
    add_subdirectory(editor)
    add_subdirectory(timeline)
    add_subdirectory(window)
endif()
