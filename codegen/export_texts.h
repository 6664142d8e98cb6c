// The files that only an export has: its CMake project and its README.
#pragma once

#include "codegen/export_folder.h"
#include "codegen/program.h"

namespace danbi::codegen {

// The file that the build makes: the plan's name, unless CMake itself writes a file of that name.
std::string exported_program_name(const graphs::Plan &plan);

// Whether make and Ninja can both take `path` as the name of a source file.
bool is_buildable_path(std::string_view path);

// The units' sources are relative to the export.
void add_cmake_files(ExportFiles &files, const graphs::Plan &plan, const Program &program);

std::string readme_text(const graphs::Plan &plan);

} // namespace danbi::codegen
