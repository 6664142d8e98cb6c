danbi_add_library(danbi_advice danbi_launch danbi_runtime_rules)
# The simulation runs the runtime's own policies.
target_include_directories(danbi_advice PRIVATE ${PROJECT_SOURCE_DIR}/runtime/src)
