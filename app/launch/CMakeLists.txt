find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(danbi_launch STATIC
    build.cpp
    cache.cpp
    children.cpp
    clangd.cpp
    diagnostics.cpp
    inputs.cpp
    invocation.cpp
    json_limits.cpp
    protocol.cpp
    resources.cpp
    search_paths.cpp
    sizes.cpp
    socket.cpp
    toolchain.cpp)
target_link_libraries(danbi_launch PUBLIC danbi_codegen PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
list(JOIN MPI_C_LIBRARIES " " mpi_libraries)
set_source_files_properties(toolchain.cpp PROPERTIES COMPILE_DEFINITIONS DANBI_MPI_LIBRARIES="${mpi_libraries}")

# The layout that resources.cpp looks for, made of links so that an edit needs no copy.
set(shared ${PROJECT_BINARY_DIR}/share/danbi)
file(MAKE_DIRECTORY ${shared})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/runtime ${shared}/runtime SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/plugins ${shared}/packs SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/graphs/examples ${shared}/examples SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/LICENSE ${shared}/LICENSE SYMBOLIC)
