// The files that only an export has: its CMake project, its Makefile and its README.
#pragma once

#include "codegen/export.h"
#include "codegen/runtime_parts.h"

#include <variant>

namespace danbi::codegen {

// By path inside the export: the file's text, or the file to copy.
using ExportFiles = std::map<std::string, std::variant<std::string, std::filesystem::path>>;

// The file that the build makes: the plan's name, unless a build tool itself writes a file of that name.
std::string exported_program_name(const graphs::Plan &plan);

// What tells a unit that has headers of its own from the other compilations of its source.
std::string version_name(const KernelUnit &unit);

// The units' sources are plain, and relative to the export.
void add_cmake_files(ExportFiles &files, const graphs::Plan &plan, const Program &program);
std::string makefile_text(const graphs::Plan &plan, const Program &program, const RuntimeParts &runtime);

std::string readme_text(const graphs::Plan &plan, const Program &program);

} // namespace danbi::codegen
