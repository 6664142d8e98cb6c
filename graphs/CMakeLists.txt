find_package(ICU REQUIRED COMPONENTS uc)
find_package(tomlplusplus REQUIRED)

danbi_add_library(danbi_graphs)
target_link_libraries(danbi_graphs PRIVATE ICU::uc tomlplusplus::tomlplusplus)
# This file redefines macros of toml++, which must reach no other.
set_source_files_properties(file/toml_in.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The linker keeps the first copy of each inline function. This library goes first, so that its strings and vectors
# are not those of a file that was compiled with less optimisation.
target_link_options(danbi_graphs INTERFACE
    LINKER:--whole-archive $<TARGET_FILE:danbi_graphs> LINKER:--no-whole-archive)
