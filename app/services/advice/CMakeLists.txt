danbi_add_library(danbi_advice danbi_launch)
# The simulation runs the runtime's own policies.
target_include_directories(danbi_advice PRIVATE ${PROJECT_SOURCE_DIR}/runtime/src)
target_link_libraries(danbi_advice PRIVATE danbi_runtime_base danbi_runtime_policies ${DANBI_HWLOC_LIBRARY})
