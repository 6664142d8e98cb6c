#include "app/services/launch/toolchain.h"

#include "app/services/launch/cache.h"
#include "app/services/launch/resources.h"
#include "codegen/content_hash.h"
#include "codegen/debian_packages.h"

#include <fmt/format.h>

#include <fstream>

#include <sched.h>
#include <unistd.h>

namespace danbi::launch {
namespace {

namespace fs = std::filesystem;

// In DWARF 5, addr2line and ld 2.40 put some lines into the wrong file.
const CommandLine usual_flags{"-O3", "-march=native", "-gdwarf-4"};

std::string variable(const char *name)
{
    const char *value = std::getenv(name);
    return value ? value : "";
}

// The file that running `word` would start, with its size and age. Empty if there is none.
std::string program_identity(const std::string &word)
{
    for (const std::string &folder :
         split(word.find('/') == std::string::npos ? variable("PATH") : ".", ':')) {
        std::error_code error;
        const fs::path file = fs::canonical(fs::path(folder) / word, error);
        if (!error && fs::is_regular_file(file, error) && access(file.c_str(), X_OK) == 0)
            return fmt::format("{} {} {}", file.string(), fs::file_size(file, error),
                               fs::last_write_time(file, error).time_since_epoch().count());
    }
    return {};
}

std::string cpu_identity()
{
    std::string identity;
    std::ifstream cpus("/proc/cpuinfo");
    for (std::string line; std::getline(cpus, line) && !line.empty();) // the first one stands for all
        for (const char *key : {"model", "flags", "Features", "CPU part", "isa"})
            if (line.starts_with(key))
                identity += line + '\n';
    return identity;
}

Finished run_pkg_config(const char *question, const std::vector<std::string> &libraries)
{
    const std::string chosen = variable("PKG_CONFIG");
    CommandLine command{chosen.empty() ? "pkg-config" : chosen, question, "--short-errors", "--"};
    append(command, libraries);
    Finished answer = run_tool(command);
    answer.output.erase(answer.output.find_last_not_of('\n') + 1);
    return answer;
}

std::string missing_library_text(std::vector<std::string> libraries, const std::string &complaint)
{
    std::erase_if(libraries,
                  [](const std::string &each) { return run_pkg_config("--cflags", {each}).succeeded; });
    return fmt::format("a library that the graph needs is not installed: {}{}. pkg-config says: {}",
                       fmt::join(libraries, ", "), codegen::install_advice(libraries), complaint);
}

// An answer is kept for as long as `state` is the same. With no state, none is kept.
std::string ask_pkg_config(const char *question, const std::vector<std::string> &libraries, Cache &cache,
                           const std::string &state)
{
    const std::string note =
        codegen::hash_bytes(fmt::format("{} {} {}", question, fmt::join(libraries, " "), state)) + ".flags";
    if (auto kept = state.empty() ? std::nullopt : cache.read_note(note))
        return *kept;
    const Finished answer = run_pkg_config(question, libraries);
    if (!answer.succeeded)
        throw std::runtime_error(missing_library_text(libraries, answer.output));
    if (!state.empty())
        cache.write_note(note, answer.output);
    return answer.output;
}

// Changes when a library is installed, upgraded or removed. It is empty if a variable redirects pkg-config.
std::string pkg_config_state(const std::vector<std::string> &libraries, Cache &cache)
{
    for (char **setting = environ; *setting; ++setting)
        if (std::string_view(*setting).starts_with("PKG_CONFIG"))
            return {};
    std::string state = program_identity("pkg-config") + variable("CPATH") + variable("C_INCLUDE_PATH") +
                        variable("LIBRARY_PATH");
    const std::string search_path = ask_pkg_config("--variable=pc_path", {"pkg-config"}, cache, state);
    std::error_code missing;
    for (const std::string &folder : split(search_path, ':')) {
        state += std::to_string(fs::last_write_time(folder, missing).time_since_epoch().count());
        for (const std::string &library : libraries)
            state += codegen::hash_file(fs::path(folder) / (library + ".pc")).value_or(" ");
    }
    return state;
}

CommandLine compiler_in(const char *name, const CommandLine &otherwise)
{
    const std::string chosen = variable(name);
    if (chosen.find('/') != std::string::npos && access(chosen.c_str(), X_OK) == 0)
        return {chosen}; // a path, which may hold blanks
    CommandLine words = split_words(chosen);
    return words.empty() ? otherwise : words;
}

CommandLine compile_command(graphs::Language language)
{
    const bool is_cpp = language == graphs::Language::cpp;
    CommandLine command = is_cpp ? cpp_compiler() : c_compiler();
    command.insert(command.end(), codegen::kernel_flags(language).begin(),
                   codegen::kernel_flags(language).end());
    append(command, {"-I", resources().runtime_include, "-x", is_cpp ? "c++" : "c"});
    return command;
}

} // namespace

void append(CommandLine &command, const CommandLine &words)
{
    command.insert(command.end(), words.begin(), words.end());
}

CommandLine c_compiler()
{
    return compiler_in("CC", {"cc"});
}

CommandLine cpp_compiler()
{
    return compiler_in("CXX", c_compiler());
}

std::string toolchain_identity()
{
    std::string identity = cpu_identity();
    for (const CommandLine &compiler : {c_compiler(), compiler_in("CXX", {})})
        for (const std::string &word : compiler)
            identity += program_identity(word) + '\n';
    identity += program_identity(kernel_launcher().back()) + '\n';
    for (const char *name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH",
                             "GCC_EXEC_PREFIX", "COMPILER_PATH"})
        identity += variable(name) + '\n';
    return identity;
}

std::size_t usable_cores()
{
    cpu_set_t mask;
    return sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : 1;
}

LibraryFlags library_flags(const std::vector<std::string> &libraries, const fs::path &cache)
{
    if (libraries.empty())
        return {};
    Cache notes(cache);
    const std::string state = cache.empty() ? "" : pkg_config_state(libraries, notes);
    return {split_words(ask_pkg_config("--cflags", libraries, notes, state)),
            split_words(ask_pkg_config("--libs", libraries, notes, state))};
}

CommandLine wiring_command()
{
    return compile_command(graphs::Language::c);
}

CommandLine kernel_command(const codegen::KernelUnit &unit, const fs::path &generated,
                           const LibraryFlags &libraries)
{
    CommandLine command = compile_command(unit.language());
    append(command, usual_flags);
    if (!unit.header_folder.empty())
        append(command, {"-iquote", generated / unit.header_folder});
    append(command, {"-I", generated});
    for (const std::string &header : unit.forced_headers)
        append(command, {"-include", generated / header});
    for (const fs::path &folder : unit.include_folders)
        append(command, {"-I", folder});
    append(command, unit.flags);
    append(command, libraries.compile);
    return command;
}

CommandLine kernel_launcher()
{
    return {"/bin/sh", resources().runtime_source / codegen::compile_script};
}

CommandLine loop_linker()
{
    CommandLine command{"/bin/sh", resources().runtime_source / codegen::link_script};
    append(command, c_compiler());
    append(command, usual_flags);
    return command;
}

CommandLine debug_flags(graphs::Language language)
{
    CommandLine flags{"-O0"};
    if (language == graphs::Language::c)
        flags.emplace_back("-DDANBI_OWN_INLINES");
    return flags;
}

CommandLine sanitizer_flags(const std::string &sanitizer)
{
    if (sanitizer.empty())
        return {};
    // The vptr check needs a C++ library that clang does not link into a C program.
    return {sanitizer == "address" ? "-fsanitize=address,undefined" : "-fsanitize=thread",
            "-fno-sanitize=vptr", "-fno-sanitize-recover=undefined", "-fno-omit-frame-pointer", "-O1"};
}

fs::path runtime_library(const std::string &sanitizer)
{
    if (sanitizer.empty())
        return resources().libraries / "libdanbi_runtime.a";
    const fs::path folder = variable("DANBI_SANITIZED_RUNTIMES");
    return folder.empty() ? folder : folder / fmt::format("libdanbi_checked_runtime_{}.a", sanitizer);
}

CommandLine runtime_flags(CommandLine part_flags)
{
    append(part_flags, {"-x", "c++", "-std=c++20", "-g1", "-w", "-I", resources().runtime_include, "-I",
                        resources().runtime_source / "src"});
    return part_flags;
}

fs::path mpi_library()
{
    return resources().libraries / "libdanbi_runtime_mpi.a";
}

CommandLine mpi_link_arguments()
{
    CommandLine arguments = split_words(DANBI_MPI_LIBRARIES);
    arguments.emplace_back("-Wl,-u,danbi_rank_roles");
    return arguments;
}

std::string what_ranks_lack()
{
    const CommandLine libraries = split_words(DANBI_MPI_LIBRARIES);
    std::error_code ignored;
    if (libraries.empty() || !fs::exists(mpi_library(), ignored))
        return "MPI, and DANBI Studio was built without it. Install Open MPI (on Debian, openmpi-bin and "
               "libopenmpi-dev), and build again";
    if (program_identity("mpirun").empty())
        return "Open MPI's mpirun, which is not on the PATH; on Debian it is in the package openmpi-bin";
    for (const std::string &library : libraries)
        if (library.starts_with('/') && !fs::exists(library, ignored))
            return "the MPI library " + library + "; on Debian it is in the package libopenmpi-dev";
    return "";
}

CommandLine link_arguments(const LibraryFlags &libraries)
{
    CommandLine arguments = libraries.link;
    append(arguments, {"-lboost_context", "-lhwloc", "-lstdc++", "-lm", "-pthread"});
    return arguments;
}

} // namespace danbi::launch
