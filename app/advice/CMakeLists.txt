find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(danbi_advice STATIC
    advice.cpp
    call_costs.cpp
    capacities.cpp
    ledger.cpp
    queueing.cpp
    simulation.cpp
    virtual_graph.cpp
    workload.cpp)
# The simulation runs the runtime's own policies. The linker takes nothing else from it.
target_include_directories(danbi_advice PRIVATE ${PROJECT_SOURCE_DIR}/runtime/src)
target_link_libraries(danbi_advice PUBLIC danbi_launch PRIVATE danbi_runtime fmt::fmt nlohmann_json::nlohmann_json)
