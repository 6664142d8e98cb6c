find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(SQLite3 REQUIRED)

add_library(danbi_history STATIC
    comparison.cpp
    database.cpp
    folder_lock.cpp
    history.cpp
    recorded_run.cpp
    recording.cpp
    run_json.cpp
    salvage.cpp)
target_link_libraries(danbi_history PUBLIC danbi_launch
    PRIVATE SQLite::SQLite3 fmt::fmt nlohmann_json::nlohmann_json)
set_source_files_properties(recording.cpp PROPERTIES COMPILE_DEFINITIONS DANBI_VERSION="${PROJECT_VERSION}")
