# find_package(Danbi) gives the installed runtime as Danbi::runtime. With COMPONENTS mpi, it also gives
# Danbi::runtime_mpi, which takes its place in a program that runs on several ranks.
include(CMakeFindDependencyMacro)
find_dependency(Threads)

# danbi_import_runtime(NAME LIBRARY...)
function(danbi_import_runtime name)
    get_filename_component(prefix "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../.." ABSOLUTE)
    set(archive "${prefix}/lib/libdanbi_${name}.a")
    if(TARGET Danbi::${name} OR NOT EXISTS "${archive}")
        return()
    endif()
    add_library(Danbi::${name} STATIC IMPORTED)
    set_target_properties(Danbi::${name} PROPERTIES
        IMPORTED_LOCATION "${archive}"
        INTERFACE_INCLUDE_DIRECTORIES "${prefix}/include"
        INTERFACE_COMPILE_OPTIONS "$<$<COMPILE_LANGUAGE:C>:-ffp-contract=off;-fstack-clash-protection>"
        INTERFACE_LINK_LIBRARIES "${ARGN}")
endfunction()

find_library(DANBI_BOOST_CONTEXT_LIBRARY boost_context)
find_library(DANBI_HWLOC_LIBRARY hwloc)
if(NOT DANBI_BOOST_CONTEXT_LIBRARY OR NOT DANBI_HWLOC_LIBRARY)
    set(Danbi_FOUND FALSE)
    set(Danbi_NOT_FOUND_MESSAGE "The DANBI runtime needs Boost.Context and hwloc.")
    return()
endif()
# The C++ library is named, since a project in C alone would not link it.
danbi_import_runtime(runtime ${DANBI_BOOST_CONTEXT_LIBRARY} ${DANBI_HWLOC_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS}
    stdc++ m)

if("mpi" IN_LIST Danbi_FIND_COMPONENTS)
    find_package(MPI QUIET COMPONENTS C)
    if(MPI_C_FOUND)
        danbi_import_runtime(runtime_mpi -Wl,-u,danbi_open_transport Danbi::runtime MPI::MPI_C)
    endif()
    if(TARGET Danbi::runtime_mpi)
        set(Danbi_mpi_FOUND TRUE)
    elseif(Danbi_FIND_REQUIRED_mpi)
        set(Danbi_FOUND FALSE)
        set(Danbi_NOT_FOUND_MESSAGE "MPI is missing here, or DANBI Studio was built without it.")
    endif()
endif()
