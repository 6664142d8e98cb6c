find_package(fmt REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(danbi_codegen STATIC
    c_expression.cpp
    c_items.cpp
    c_text.cpp
    content_hash.cpp
    defaults.cpp
    descriptor.cpp
    export.cpp
    export_cmake.cpp
    export_folder.cpp
    export_make.cpp
    export_names.cpp
    export_readme.cpp
    graph_files.cpp
    header.cpp
    host_api.cpp
    includes.cpp
    library_code.cpp
    program.cpp
    stub_shape.cpp
    stub_text.cpp
    stubs.cpp
    symbols.cpp
    user_expression.cpp
    wiring.cpp)
target_include_directories(danbi_codegen SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(danbi_codegen PUBLIC danbi_graphs PRIVATE fmt::fmt)

# The flags that shape a kernel's code, for the generator, the installed packages and the benchmarks' peers.
# A short loop that straddles two cache lines runs slower, and a large frame must not jump over its stack's
# guard page.
set(code_flags -ffp-contract=off -falign-loops=32 -fstack-clash-protection)
set(DANBI_KERNEL_FLAGS ${code_flags} PARENT_SCOPE)
list(JOIN code_flags "\",\"" listed_flags)
set_source_files_properties(program.cpp PROPERTIES COMPILE_DEFINITIONS "DANBI_KERNEL_FLAGS=\"${listed_flags}\"")
