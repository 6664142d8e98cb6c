# Builds on its own too: an export copies this folder and adds it with add_subdirectory.
find_package(Threads REQUIRED)
find_path(DANBI_BOOST_INCLUDE_DIR boost/context/detail/fcontext.hpp REQUIRED)
find_library(DANBI_BOOST_CONTEXT_LIBRARY boost_context REQUIRED)
find_path(DANBI_HWLOC_INCLUDE_DIR hwloc.h REQUIRED)
find_library(DANBI_HWLOC_LIBRARY hwloc REQUIRED)

set(sources
    src/base/components.cpp
    src/base/file_guard.cpp
    src/base/file_location.cpp
    src/base/output_file.cpp
    src/base/staged_file.cpp
    src/base/text.cpp
    src/base/waiting.cpp
    src/cluster/cluster.cpp
    src/cluster/courier.cpp
    src/cluster/cut_queues.cpp
    src/cluster/distribution.cpp
    src/cluster/post.cpp
    src/cluster/rank_report.cpp
    src/cluster/spreading.cpp
    src/cluster/wide_knots.cpp
    src/cluster/workload.cpp
    src/engine/assembly.cpp
    src/engine/descriptor_watch.cpp
    src/engine/engine.cpp
    src/engine/live_view.cpp
    src/engine/netlist.cpp
    src/engine/run.cpp
    src/engine/run_files.cpp
    src/engine/units.cpp
    src/fibers/fiber.cpp
    src/host/backtrace.cpp
    src/host/buffer_file.cpp
    src/host/hostfile.cpp
    src/host/launch_link.cpp
    src/host/launcher.cpp
    src/host/library.cpp
    src/host/main.cpp
    src/host/mapped_file.cpp
    src/host/mpirun.cpp
    src/host/options.cpp
    src/host/parameters.cpp
    src/host/progress_line.cpp
    src/host/rank.cpp
    src/host/recorder.cpp
    src/host/setup.cpp
    src/host/signals.cpp
    src/host/standard_error.cpp
    src/host/standard_output.cpp
    src/host/supervisor.cpp
    src/host/wiring.cpp
    src/kernels/batch.cpp
    src/kernels/batch_planning.cpp
    src/kernels/batch_running.cpp
    src/kernels/batch_spreading.cpp
    src/kernels/block_kernel.cpp
    src/kernels/context.cpp
    src/kernels/dynamic_kernel.cpp
    src/kernels/edge_kernel.cpp
    src/kernels/firing.cpp
    src/kernels/guest_batch.cpp
    src/kernels/kernel.cpp
    src/kernels/kernel_api.cpp
    src/kernels/paper_api.cpp
    src/kernels/remote_kernel.cpp
    src/kernels/reserving.cpp
    src/kernels/script.cpp
    src/liveness/diagnosis.cpp
    src/liveness/report.cpp
    src/liveness/reviewer.cpp
    src/liveness/standing.cpp
    src/monitor/audience.cpp
    src/monitor/commands.cpp
    src/monitor/json_object.cpp
    src/monitor/listener.cpp
    src/monitor/messages.cpp
    src/monitor/probe.cpp
    src/monitor/recording.cpp
    src/monitor/sampler.cpp
    src/monitor/summary.cpp
    src/monitor/trace_file.cpp
    src/monitor/viewer_link.cpp
    src/policies/danbi.cpp
    src/policies/manager_tree.cpp
    src/policies/messages.cpp
    src/policies/occupancy.cpp
    src/policies/partition.cpp
    src/policies/policy.cpp
    src/policies/rounds.cpp
    src/policies/steady_state.cpp
    src/policies/stealing.cpp
    src/queues/input_port.cpp
    src/queues/mirrored_memory.cpp
    src/queues/output_port.cpp
    src/queues/port.cpp
    src/queues/ring.cpp
    src/regions/outline.cpp
    src/regions/region.cpp
    src/regions/slab.cpp
    src/regions/slab_running.cpp
    src/scheduling/cgroup.cpp
    src/scheduling/crew.cpp
    src/scheduling/finding_work.cpp
    src/scheduling/machine.cpp
    src/scheduling/notices.cpp
    src/scheduling/pokes.cpp
    src/scheduling/unit.cpp
    src/scheduling/worker.cpp
    src/stepping/breakpoint.cpp
    src/stepping/gate.cpp
    src/stepping/narration.cpp
    src/stepping/stepper.cpp
)

# A file of its own in the library, so that another one that is linked first can take its place.
set(transport src/cluster/no_transport.cpp)
set_source_files_properties(src/cluster/no_transport.cpp src/cluster/mpi_transport.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
option(DANBI_MPI "Build the runtime with MPI, so that its programs can run as several ranks" OFF)
if(DANBI_MPI)
    find_package(MPI REQUIRED COMPONENTS C)
    set(transport src/cluster/mpi_transport.cpp)
endif()

function(danbi_add_runtime name)
    add_library(${name} STATIC ${sources} ${transport})
    target_compile_features(${name} PRIVATE cxx_std_20)
    target_include_directories(${name} PUBLIC include PRIVATE src)
    target_include_directories(${name} SYSTEM PRIVATE ${DANBI_BOOST_INCLUDE_DIR} ${DANBI_HWLOC_INCLUDE_DIR})
    target_compile_options(${name} PRIVATE -Wno-missing-field-initializers)
    target_link_libraries(${name} PUBLIC Threads::Threads
        PRIVATE ${DANBI_BOOST_CONTEXT_LIBRARY} ${DANBI_HWLOC_LIBRARY} ${CMAKE_DL_LIBS})
    if(DANBI_MPI)
        target_link_libraries(${name} PRIVATE MPI::MPI_C)
    endif()
    # The same headers are parsed for every file, so a few large files build three times as fast.
    set_target_properties(${name} PROPERTIES UNITY_BUILD ${ARGN} UNITY_BUILD_BATCH_SIZE 20)
endfunction()

# The linter needs a compile command for each file; nothing else needs them apart.
if(CMAKE_EXPORT_COMPILE_COMMANDS)
    danbi_add_runtime(danbi_runtime OFF)
else()
    danbi_add_runtime(danbi_runtime ON)
endif()

# For `danbi run --ranks`, which adds it to the ordinary runtime, so that no other run loads MPI.
if(DANBI_MPI_ON_DEMAND)
    add_library(danbi_runtime_mpi STATIC src/cluster/mpi_transport.cpp)
    target_compile_features(danbi_runtime_mpi PRIVATE cxx_std_20)
    target_include_directories(danbi_runtime_mpi PRIVATE src)
    target_link_libraries(danbi_runtime_mpi PRIVATE MPI::MPI_C)
endif()

# For `danbi run --sanitize` and the runtime's own tests. These keep their assertions.
if(DANBI_SANITIZED_RUNTIMES)
    # The vptr check needs a C++ library that clang does not link into a C program.
    set(address_flags -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=undefined)
    set(thread_flags -fsanitize=thread)
    foreach(kind address thread)
        danbi_add_runtime(danbi_runtime_${kind} ON)
        target_compile_options(danbi_runtime_${kind} PUBLIC ${${kind}_flags} -fno-omit-frame-pointer PRIVATE -O1 -g1 -UNDEBUG)
        target_link_options(danbi_runtime_${kind} PUBLIC ${${kind}_flags})
        set_target_properties(danbi_runtime_${kind} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    endforeach()
endif()
