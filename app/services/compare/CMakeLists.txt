danbi_add_library(danbi_compare danbi_verify danbi_runtime_rules)
target_compile_options(danbi_compare PRIVATE $<$<CONFIG:Release>:-Og>) # it waits for runs
