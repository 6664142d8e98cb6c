find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(danbi_contest STATIC contest.cpp results.cpp)
target_link_libraries(danbi_contest PUBLIC danbi_launch PRIVATE danbi_verify fmt::fmt nlohmann_json::nlohmann_json)
