find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(danbi
    advise.cpp
    check.cpp
    compare.cpp
    debug.cpp
    draw.cpp
    export.cpp
    fmt.cpp
    kernels.cpp
    library_json.cpp
    library_text.cpp
    loading.cpp
    main.cpp
    messages.cpp
    new.cpp
    program.cpp
    rank_flags.cpp
    record_run.cpp
    run.cpp
    runs.cpp
    runs_text.cpp
    stubs.cpp
    table.cpp
    verify.cpp)
target_link_libraries(danbi PRIVATE danbi_advice danbi_contest danbi_debug danbi_history danbi_launch danbi_runtime danbi_verify
    CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
# Optimising CLI11 takes the compiler long, and gains nothing that could be measured.
set_source_files_properties(main.cpp PROPERTIES
    COMPILE_DEFINITIONS DANBI_VERSION="${PROJECT_VERSION}"
    COMPILE_OPTIONS -O0)
