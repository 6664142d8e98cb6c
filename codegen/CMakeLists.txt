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
    wiring.cpp)
target_include_directories(danbi_codegen SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(danbi_codegen PUBLIC danbi_graphs PRIVATE fmt::fmt)
