// A plan as C: the generated files, and how they and the kernels' own files are compiled.
// `danbi run` and `danbi export` both build what this describes.
#pragma once

#include "graphs/analysis/plan.h"
#include "graphs/model/language.h"

#include <span>

namespace danbi::codegen {

struct GeneratedFile {
    std::string name; // relative to the folder of generated files: "average.gen.h", "wiring.c"
    std::string text;
};

// One compilation of a kernel's C or C++ file, or of one of the graph's other sources. A generic library
// kernel's file has one for each item type.
// The folder of generated files is on the include path, after `header_folder`.
struct KernelUnit {
    std::filesystem::path source;
    std::string pack;                   // empty for the user's own code
    std::vector<std::size_t> functions; // indices into Plan::functions

    // Generated, and relative to the folder of generated files.
    std::string header_folder;               // its own versions of its headers; empty if it needs none
    std::vector<std::string> forced_headers; // included before its first line

    std::vector<std::string> flags; // after kernel_flags()
    bool is_fused = false;          // A loop inlines its code.
    std::vector<std::filesystem::path> include_folders;

    graphs::Language language() const { return graphs::language_of(source); }
    bool has_own_headers() const { return !header_folder.empty() || !forced_headers.empty(); }
};

struct Program {
    std::vector<GeneratedFile> files; // every name that ends in ".c" is compiled
    std::vector<KernelUnit> units;
    bool is_library = false;

    // If there is a loops_file, it and the fused units are compiled with these flags too, and link_script
    // joins them into one object. A builder may also treat them like all other files.
    std::vector<std::string> fusing_flags;
};

constexpr std::string_view loops_file = "loops.c";

// `defaults` and `graph_files` are compiled into main.c. Without them, no parameter's value is anywhere in
// the program.
Program generate_program(const graphs::Plan &plan, std::span<const std::string> defaults = {},
                         std::span<const GeneratedFile> graph_files = {});

// The same with library.c in place of main.c: see host_api.h.
Program generate_library(const graphs::Plan &plan);

// "NAME=VALUE" for each parameter that has a value, as danbi_main takes them.
std::vector<std::string> default_values(const graphs::Plan &plan);

// The dialect, warnings and safety of every kernel, whoever compiles it. Optimisation is the builder's.
std::span<const std::string_view> kernel_flags(graphs::Language language = graphs::Language::c);

// The script in the runtime's folder through which `sh` runs the compiler on a kernel.
constexpr std::string_view compile_script = "compile_kernel.sh";
constexpr std::string_view link_script = "link_loops.sh"; // This one lies beside it.

// The plan's name, made fit to be a file's name.
std::string program_name(const graphs::Plan &plan);

// The FUNCTION.gen.h that the file of plan.functions[function] includes.
std::string header_text(const graphs::Plan &plan, std::size_t function);

std::string wiring_text(const graphs::Plan &plan);

// A valid value of a parameter's type, as --param and `danbi set` take it.
std::string param_text(const graphs::Value &value, std::string_view type);

} // namespace danbi::codegen
