find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(danbi_verify STATIC
    first_difference.cpp
    input_replay.cpp
    outputs.cpp
    recording.cpp
    report.cpp
    streams.cpp
    verify.cpp
    workplace.cpp)
target_link_libraries(danbi_verify PUBLIC danbi_launch
    PRIVATE danbi_debug danbi_history fmt::fmt nlohmann_json::nlohmann_json)
