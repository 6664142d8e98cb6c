cmake_minimum_required(VERSION 3.25)
project(DanbiStudio VERSION 0.1.0 LANGUAGES C CXX)

option(DANBI_STUDIO "Build the Qt editor" ON)
option(DANBI_TESTS "Build the tests" ON)
option(DANBI_WERROR "Treat compiler warnings as errors" OFF)
option(CMAKE_UNITY_BUILD "Compile several sources as one, which parses their headers once" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12 CACHE STRING "More sources in one make a first build faster, and a rebuild slower")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# Kernels get -O3 when they are compiled; here it would only slow the build.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_C_STANDARD 11)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF) # moc need not wait for libraries
set(CMAKE_COMPILE_WARNING_AS_ERROR ${DANBI_WERROR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # With a base directory, checkouts in different places share their objects.
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
        CCACHE_NOHASHDIR=1 CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
    set(CMAKE_C_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
    add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/= $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fpch-preprocess>)
endif()

if(CMAKE_EXE_LINKER_FLAGS MATCHES "-fuse-ld=mold")
    # mold would return while a child of it still has the program open, which then cannot be started.
    add_link_options(-Wl,--no-fork)
    # mold 1.10 makes a program that cannot be loaded where its thread-local data happen to start in a page's last bytes.
    add_link_options(LINKER:-z,separate-loadable-segments)
endif()

# Designated initializers leave fields at their defaults on purpose, and g++ 12 sees overlaps
# in std::string that are not there.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
    $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>)
include_directories(${PROJECT_SOURCE_DIR})

find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

# danbi_add_library(NAME LIBRARY...) makes one library of the sources in the current folder and its subfolders.
function(danbi_add_library name)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp */*.cpp)
    add_library(${name} STATIC ${sources})
    target_link_libraries(${name} PUBLIC ${ARGN} fmt::fmt nlohmann_json::nlohmann_json)
endfunction()

find_package(MPI COMPONENTS C)

# Bottom to top. Lint reads each list of this name, and fails on an include that points up.
set(layers runtime graphs codegen app)
foreach(layer IN LISTS layers)
    add_subdirectory(${layer})
endforeach()
add_subdirectory(resources)

# Everything but the tests.
add_custom_target(programs)
foreach(program IN ITEMS danbi_runtime danbi_runtime_mpi danbi danbi-studio manual)
    if(TARGET ${program})
        add_dependencies(programs ${program})
    endif()
endforeach()

# Builds nothing, but brings compile_commands.json up to date.
add_custom_target(compile_commands)

if(DANBI_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
