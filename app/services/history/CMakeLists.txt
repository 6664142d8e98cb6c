find_package(SQLite3 REQUIRED)

danbi_add_library(danbi_history danbi_launch danbi_runtime_rules SQLite::SQLite3)
target_compile_definitions(danbi_history PRIVATE DANBI_VERSION="${PROJECT_VERSION}")
