find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(danbi ${sources})
target_compile_options(danbi PRIVATE $<$<CONFIG:Release>:-Og>) # it only calls the services, and prints
target_compile_definitions(danbi PRIVATE DANBI_VERSION="${PROJECT_VERSION}")
target_link_libraries(danbi PRIVATE danbi_advice danbi_compare danbi_debug_client danbi_runtime CLI11::CLI11)
# Optimising CLI11 takes the compiler long, and gains nothing that could be measured.
set_source_files_properties(arguments.cpp PROPERTIES COMPILE_OPTIONS -O0)
