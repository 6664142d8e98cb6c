danbi_add_library(danbi_debug_client danbi_launch)
target_compile_options(danbi_debug_client PRIVATE $<$<CONFIG:Release>:-Og>) # it waits for people and for the run
