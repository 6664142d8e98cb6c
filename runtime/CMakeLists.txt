# Builds on its own too: an export copies this folder and adds it with add_subdirectory.
find_package(Threads REQUIRED)
find_path(DANBI_BOOST_INCLUDE_DIR boost/context/detail/fcontext.hpp REQUIRED)
find_library(DANBI_BOOST_CONTEXT_LIBRARY boost_context REQUIRED)
find_path(DANBI_HWLOC_INCLUDE_DIR hwloc.h REQUIRED)
find_library(DANBI_HWLOC_LIBRARY hwloc REQUIRED)

# From the bottom up. A layer includes only its own headers and those of the layers before it.
set(layers base fibers queues policies execution observe engine cluster host)

option(DANBI_MPI "Build the runtime with MPI, so that its programs can run as several ranks" OFF)
if(DANBI_MPI)
    find_package(MPI REQUIRED COMPONENTS C)
endif()

# danbi_add_runtime(NAME [FLAG...]) builds the library NAME from the object libraries NAME_LAYER.
function(danbi_add_runtime name)
    set(folder ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
    # The transport is an object of its own, so that another one that is linked first can take its place.
    add_library(${name} STATIC ${folder}/src/cluster/$<IF:$<BOOL:${DANBI_MPI}>,mpi,no>_transport.cpp)
    set(targets ${name})
    get_directory_property(layers DIRECTORY ${folder} DEFINITION layers)
    foreach(layer IN LISTS layers)
        file(GLOB sources CONFIGURE_DEPENDS ${folder}/src/${layer}/*.cpp)
        list(FILTER sources EXCLUDE REGEX "_transport\\.cpp$")
        add_library(${name}_${layer} OBJECT ${sources})
        # Parsing the headers is most of the work, so each layer is compiled as one file.
        set_target_properties(${name}_${layer} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
        target_sources(${name} PRIVATE $<TARGET_OBJECTS:${name}_${layer}>)
        list(APPEND targets ${name}_${layer})
    endforeach()
    foreach(target IN LISTS targets)
        target_compile_features(${target} PRIVATE cxx_std_20)
        target_include_directories(${target} PUBLIC ${folder}/include PRIVATE ${folder}/src)
        target_include_directories(${target} SYSTEM PRIVATE ${DANBI_BOOST_INCLUDE_DIR} ${DANBI_HWLOC_INCLUDE_DIR})
        target_compile_options(${target} PRIVATE -Wno-missing-field-initializers ${ARGN})
    endforeach()
    target_link_libraries(${name} PUBLIC Threads::Threads
        PRIVATE ${DANBI_BOOST_CONTEXT_LIBRARY} ${DANBI_HWLOC_LIBRARY} ${CMAKE_DL_LIBS})
    if(DANBI_MPI)
        target_link_libraries(${name} PRIVATE MPI::MPI_C)
    endif()
endfunction()

danbi_add_runtime(danbi_runtime)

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
        danbi_add_runtime(danbi_runtime_${kind} ${${kind}_flags} -fno-omit-frame-pointer -O1 -g1 -UNDEBUG)
        target_compile_options(danbi_runtime_${kind} PUBLIC ${${kind}_flags} -fno-omit-frame-pointer)
        target_link_options(danbi_runtime_${kind} PUBLIC ${${kind}_flags})
    endforeach()
endif()
