find_package(ICU REQUIRED COMPONENTS uc)
find_package(tomlplusplus REQUIRED)

danbi_add_library(danbi_graphs)
target_link_libraries(danbi_graphs PRIVATE ICU::uc tomlplusplus::tomlplusplus)
# This file redefines macros of toml++, which must reach no other.
set_source_files_properties(file/toml_in.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
