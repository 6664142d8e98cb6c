// An export's CMakeLists.txt.
#include "codegen/export_texts.h"

#include "codegen/c_text.h"
#include "codegen/debian_packages.h"
#include "codegen/export_names.h"
#include "codegen/host_api.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace danbi::codegen {
namespace {

constexpr std::string_view cmake_preamble = R"(cmake_minimum_required(VERSION 3.25)
if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_BINARY_DIR)
    message(FATAL_ERROR "A build here would overwrite the Makefile. Remove CMakeCache.txt, and use -B build.")
endif()
project(DanbiProgram LANGUAGES C CXX)

option(DANBI_NATIVE "Tune the kernels for this machine's CPU, so that others may not run them" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
)";

// A quoted argument that means exactly `text`.
std::string cmake_string(std::string_view text)
{
    std::string argument = "\"";
    for (const char each : text) {
        if (each == '"' || each == '\\' || each == '$')
            argument += '\\';
        argument += each;
    }
    return argument + '"';
}

// Whether a build tool has a target of its own by this name, or would misread it.
bool must_be_renamed_after_linking(const std::string &name)
{
    constexpr auto targets =
        std::to_array<std::string_view>({"all", "clean", "default_target", "depend", "edit_cache", "help",
                                         "install", "preinstall", "rebuild_cache"});
    return !is_plain(name) || name.starts_with('-') || name.starts_with('.') || name.starts_with("danbi_") ||
           std::ranges::find(targets, name) != targets.end();
}

void add_settings(Lines &out, const graphs::Plan &plan, const Program &program)
{
    out.add("\n# What every kernel is compiled and linked with.");
    const bool has_cpp = std::ranges::count(program.units, graphs::Language::cpp, &KernelUnit::language) > 0;
    const auto add_launcher = [&](const char *language) {
        out.add("list(PREPEND CMAKE_{}_COMPILER_LAUNCHER sh \"${{PROJECT_SOURCE_DIR}}/runtime/{}\")",
                language, compile_script);
    };
    add_launcher("C");
    if (has_cpp)
        add_launcher("CXX");
    out.add("add_library(danbi_settings INTERFACE)");
    out.add("target_include_directories(danbi_settings INTERFACE generated runtime/include)");
    out.add("target_compile_options(danbi_settings INTERFACE");
    for (const std::string_view flag : kernel_flags())
        out.add("    $<$<COMPILE_LANGUAGE:C>:{}>", flag);
    if (has_cpp)
        for (const std::string_view flag : kernel_flags(graphs::Language::cpp))
            out.add("    $<$<COMPILE_LANGUAGE:CXX>:{}>", flag);
    out.add("    $<$<BOOL:${{DANBI_NATIVE}}>:-march=native>)");
    if (!plan.libraries.empty()) {
        std::string names;
        for (const std::string &library : plan.libraries)
            names += ' ' + cmake_string(library);
        out.add("find_package(PkgConfig REQUIRED)\npkg_check_modules(libraries IMPORTED_TARGET{})", names);
        out.add("if(NOT libraries_FOUND)\n    message(FATAL_ERROR {})\nendif()",
                cmake_string("a library that the graph needs is missing" + install_advice(plan.libraries)));
    }
    // CMake quotes a file's path, but passes a flag on to the shell as it is.
    std::string flags;
    for (const std::string &flag : plan.link_flags)
        flags += cmake_string(flag.starts_with('-') ? '-' + shell_word(flag.substr(1)) : flag) + ' ';
    out.add("target_link_libraries(danbi_settings INTERFACE {}{}m)", flags,
            plan.libraries.empty() ? "" : "PkgConfig::libraries ");
}

bool needs_own_target(const KernelUnit &unit)
{
    return unit.has_own_headers() || !unit.flags.empty() || !unit.include_folders.empty() ||
           unit.language() == graphs::Language::cpp;
}

std::string own_target(const Program &program, const KernelUnit &unit)
{
    return unit.has_own_headers() ? "danbi_kernel_" + version_name(unit)
                                  : fmt::format("danbi_source_{}", &unit - program.units.data() + 1);
}

void add_program(Lines &out, const Program &program)
{
    out.add("\n{}", program.is_library ? "add_library(danbi_program SHARED" : "add_executable(danbi_program");
    for (const GeneratedFile &file : program.files)
        if (file.name.ends_with(".c") && file.name != loops_file)
            out.add("    generated/{}", file.name);
    for (const KernelUnit &unit : program.units)
        if (!needs_own_target(unit) && !unit.is_fused)
            out.add("    {}", cmake_string(unit.source.string()));
    out.add(")\ntarget_link_libraries(danbi_program PRIVATE danbi_settings danbi_runtime)");
    out.add("# The wiring runs once, and optimising it would only slow the build.");
    out.add("set_source_files_properties(generated/wiring.c PROPERTIES COMPILE_OPTIONS -O0)");
}

void add_own_target(Lines &out, const std::string &target, const KernelUnit &unit)
{
    out.add("\nadd_library({} OBJECT {})", target, cmake_string(unit.source.string()));
    if (!unit.header_folder.empty())
        out.add("target_include_directories({} PRIVATE generated/{})", target, unit.header_folder);
    for (const std::string &header : unit.forced_headers)
        out.add("target_compile_options({} PRIVATE \"SHELL:-include {}\")", target, header);
    for (const std::filesystem::path &folder : unit.include_folders)
        out.add("target_include_directories({} PRIVATE {})", target, cmake_string(folder.string()));
    for (const std::string &flag : unit.flags)
        out.add("target_compile_options({} PRIVATE {})", target, cmake_string(flag));
    out.add("target_link_libraries({} PRIVATE danbi_settings)", target);
    if (!unit.is_fused)
        out.add("target_link_libraries(danbi_program PRIVATE {})", target);
}

void add_fused_object(Lines &out, const Program &program)
{
    std::string targets = "danbi_loops";
    out.add("\n# The loops get their kernels' code inlined when a script joins them into one object.");
    out.add("add_library(danbi_loops OBJECT\n    generated/{}", loops_file);
    for (const KernelUnit &unit : program.units) {
        if (unit.is_fused && needs_own_target(unit))
            targets += ' ' + own_target(program, unit);
        else if (unit.is_fused)
            out.add("    {}", cmake_string(unit.source.string()));
    }
    out.add(")\ntarget_link_libraries(danbi_loops PRIVATE danbi_settings)");
    out.add("set(fused_targets {})\nset(fused_objects)\nforeach(target IN LISTS fused_targets)", targets);
    out.add("    target_compile_options(${{target}} PRIVATE {})", fmt::join(program.fusing_flags, " "));
    out.add("    list(APPEND fused_objects $<TARGET_OBJECTS:${{target}}>)\nendforeach()");
    out.add("separate_arguments(c_flags UNIX_COMMAND \"${{CMAKE_C_COMPILER_ARG1}} ${{CMAKE_C_FLAGS}}\")");
    out.add("set(fused \"${{PROJECT_BINARY_DIR}}/CMakeFiles/fused$<CONFIG>.o\")");
    out.add("add_custom_command(OUTPUT ${{fused}} DEPENDS ${{fused_targets}} ${{fused_objects}}");
    out.add("    COMMAND sh \"${{PROJECT_SOURCE_DIR}}/runtime/{}\" ${{CMAKE_C_COMPILER}} ${{c_flags}}",
            link_script);
    out.add("        ${{fused_objects}} -o ${{fused}}\n    COMMAND_EXPAND_LISTS VERBATIM)");
    out.add("target_sources(danbi_program PRIVATE ${{fused}})");
}

void add_program_name(Lines &out, ExportFiles &files, const std::string &name)
{
    if (!must_be_renamed_after_linking(name)) {
        out.add("\nset_target_properties(danbi_program PROPERTIES OUTPUT_NAME {})", cmake_string(name));
        return;
    }
    out.add("\n# Build tools would misread the program's name, so a script gives it.");
    out.add("set_target_properties(danbi_program PROPERTIES RUNTIME_OUTPUT_DIRECTORY CMakeFiles)");
    out.add("add_custom_command(TARGET danbi_program POST_BUILD VERBATIM COMMAND ${{CMAKE_COMMAND}}");
    out.add("    -DPROGRAM=$<TARGET_FILE:danbi_program> -P ${{PROJECT_SOURCE_DIR}}/generated/name.cmake)");
    files["generated/name.cmake"] =
        fmt::format("file(COPY_FILE \"${{PROGRAM}}\" {})\n", cmake_string("./" + name));
}

void add_library_settings(Lines &out, const std::string &name)
{
    out.add("\nset_target_properties(danbi_program PROPERTIES OUTPUT_NAME {})", name);
    out.add("target_include_directories(danbi_program INTERFACE include)");
    out.add("target_link_options(danbi_program PRIVATE -Wl,--no-undefined");
    out.add("    \"-Wl,--version-script=${{PROJECT_SOURCE_DIR}}/generated/exports.map\")");
    out.add("add_library(danbi::{} ALIAS danbi_program)", name);
    out.add("\nif(PROJECT_IS_TOP_LEVEL)\n    add_executable(example example.c)");
    out.add("    target_link_libraries(example PRIVATE danbi::{})\nendif()", name);
}

} // namespace

std::string version_name(const KernelUnit &unit)
{
    const std::string &name = unit.header_folder.empty() ? unit.forced_headers.front() : unit.header_folder;
    return name.substr(0, name.find('.'));
}

std::string exported_program_name(const graphs::Plan &plan)
{
    constexpr auto taken =
        std::to_array<std::string_view>({"CMakeCache.txt", "CMakeFiles", "Makefile", "GNUmakefile",
                                         "makefile", "build.ninja", "cmake_install.cmake", ".make"});
    const std::string name = program_name(plan);
    return std::ranges::find(taken, name) == taken.end() ? name : name + "_program";
}

void add_cmake_files(ExportFiles &files, const graphs::Plan &plan, const Program &program)
{
    Lines out;
    out.add("# Builds {}, a stream program exported by DANBI Studio.", c_string(plan.name));
    out.append(cmake_preamble);
    if (program.is_library)
        out.add("set(CMAKE_POSITION_INDEPENDENT_CODE ON)");
    out.add("\nadd_subdirectory(runtime CMakeFiles/runtime)");
    add_settings(out, plan, program);
    add_program(out, program);
    for (const KernelUnit &unit : program.units)
        if (needs_own_target(unit))
            add_own_target(out, own_target(program, unit), unit);
    if (!program.fusing_flags.empty())
        add_fused_object(out, program);
    if (program.is_library)
        add_library_settings(out, library_name(plan));
    else
        add_program_name(out, files, exported_program_name(plan));
    files["CMakeLists.txt"] = out.text();
}

} // namespace danbi::codegen
