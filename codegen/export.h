// Writes a plan as a project for make and CMake that builds with no DANBI Studio.
#pragma once

#include "codegen/program.h"

namespace danbi::codegen {

// What the product adds to every export. app/services/launch/resources.h knows where they are.
struct ExportSources {
    std::filesystem::path runtime; // its CMake project
    std::filesystem::path license;
    std::filesystem::path libraries; // holds the runtime as it was built here
};

// For a command that people copy: `word`, quoted if a shell would not take it as it is.
std::string shell_word(const std::string &word);

// Says what an export of the plan needs for its kernels in Python. Empty if it has none.
std::string python_needs(const graphs::Plan &plan);

enum class Product { program, library };

struct ExportResult {
    std::string error;             // why the export was refused or failed; empty on success
    std::string program;           // the build gives FOLDER/build/PROGRAM
    std::vector<std::string> kept; // files that the user has edited since the last export, left as they are
};

// `folder` must be missing, empty or an earlier export. If an edited file there would have to change,
// nothing is written. The program carries `graph_files`: see graph_files.h. `port_entries` let its flags name
// the files of ports: see runtime/src/base/port_ties.h.
ExportResult export_project(const graphs::Plan &plan, std::span<const GeneratedFile> graph_files,
                            const std::filesystem::path &folder, const ExportSources &sources,
                            Product product = Product::program,
                            std::span<const std::string> port_entries = {});

} // namespace danbi::codegen
