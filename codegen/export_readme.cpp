// An export's README.md.
#include "codegen/export_texts.h"

#include "codegen/c_text.h"
#include "codegen/debian_packages.h"
#include "codegen/export_names.h"
#include "codegen/host_api.h"
#include "graphs/file/writer.h"

#include <fmt/format.h>

#include <set>

namespace danbi::codegen {
namespace {

// One line of Markdown that shows `text` as it is.
std::string markdown(std::string_view text)
{
    std::string shown;
    for (const char each : text) {
        if (std::string_view("\\`*_[]<>|#&~").find(each) != std::string_view::npos)
            shown += '\\';
        shown += each == '\n' || each == '\r' ? ' ' : each;
    }
    return shown;
}

std::string shown_default(const graphs::Value &value)
{
    constexpr std::size_t most_items = 8;
    if (value.items().size() > most_items)
        return fmt::format("{} numbers", value.items().size());
    return value.is_none() ? "none: it must be set" : markdown(graphs::write_value(value));
}

void add_params(Lines &out, const graphs::Plan &plan, std::string_view how)
{
    Lines rows;
    for (const graphs::PlanParam &param : plan.params)
        if (param.name.find('.') == std::string::npos)
            rows.add("| `{}` | `{}` | {} | {} |", param.name, param.type, shown_default(param.value),
                     markdown(param.note));
    if (rows.text().empty())
        return;
    out.add("\n## Parameters\n\nSet one with {}. Paths are relative to the working directory.\n", how);
    out.add("| Name | Type | Default | Meaning |\n|---|---|---|---|");
    out.append(rows.text());
}

void add_library_use(Lines &out, const graphs::Plan &plan)
{
    out.add("\n    make -j4\n    build/example\n");
    out.add("That builds the library `build/{}`, and `example.c`, which shows how to use it.",
            library_file_name(plan));
    out.add("`include/{0}.h` explains each call. Link your program with `-I include -L build -l{0}`, or from "
            "CMake\n"
            "add this folder with `add_subdirectory` and link `danbi::{0}`.",
            library_name(plan));
}

} // namespace

std::string shell_word(const std::string &word)
{
    if (is_plain(word))
        return word;
    std::string quoted = "'";
    for (const char each : word)
        quoted += each == '\'' ? std::string("'\\''") : std::string(1, each);
    return quoted + '\'';
}

std::string python_needs(const graphs::Plan &plan)
{
    std::set<std::string> files;
    for (const graphs::PlanFunction &function : plan.functions)
        if (graphs::language_of(function.source) == graphs::Language::python)
            files.insert(function.source.filename());
    if (files.empty())
        return {};
    return fmt::format(
        "To run, it needs Python 3.11 or newer with NumPy, and whatever else {} {}.\n"
        "It takes the interpreter that DANBI_PYTHON names, or else that of VIRTUAL_ENV, or else python3 on "
        "the PATH.\n"
        "Keep kernels/, packs/ and runtime/python/ beside what you build, or in the folder above it.",
        fmt::join(files, ", "), files.size() == 1 ? "imports" : "import");
}

std::string readme_text(const graphs::Plan &plan, const Program &program)
{
    Lines out;
    out.add("# {}\n", markdown(plan.name));
    if (!plan.note.empty())
        out.add("{}\n", markdown(plan.note));
    out.append(
        R"(A stream program exported by DANBI Studio. It needs Linux, GNU make or CMake 3.25, compilers for C and C++20,
Boost.Context and hwloc. On Debian, these are the packages `build-essential`, `pkg-config`, `libboost-context-dev` and
`libhwloc-dev`.
)");
    for (const std::string &library : plan.libraries)
        out.add("It also needs the library that pkg-config calls {}{}.", markdown(library),
                install_advice({library}));
    if (!plan.link_flags.empty())
        out.add("It is linked with {}, and the libraries that those name are not in this folder.",
                markdown(fmt::to_string(fmt::join(plan.link_flags, " "))));
    if (!python_needs(plan).empty())
        out.add("\n{}", python_needs(plan));
    if (program.is_library)
        add_library_use(out, plan);
    else
        out.add("\n    make -j4\n    {} --help", shell_word("build/" + exported_program_name(plan)));
    out.append(R"(
With CMake, `cmake -S . -B build && cmake --build build --parallel` makes the same file. It runs on any CPU of its
family.

| For make | For CMake | Does |
|---|---|---|
| `NATIVE=1` | `-DDANBI_NATIVE=ON` | Tunes the kernels for the CPU that builds them |
)");
    if (!program.is_library)
        out.add("| `MPI=1` | `-DDANBI_MPI=ON` | Links MPI, for `--ranks` and for `mpirun` |");
    add_params(out, plan,
               program.is_library ? "`\"NAME=VALUE\"` in the options' `params`" : "`--param NAME=VALUE`");
    out.append(R"(
## Files

| Folder | Holds |
|---|---|
| `kernels/`, `packs/` | The graph's own code, and the library kernels that it uses |
| `generated/` | The kernels' headers, the wiring, and the parameters' defaults |
| `data/` | Buffer files, if any. Keep this folder beside the program, or in the folder above it |
| `runtime/` | The DANBI runtime. `prebuilt/` is linked only where your compiler would make the same, and may be deleted |

`LICENSE` covers the runtime, the built-in packs and the generated code. Other kernels are their authors'.
)");
    return out.text();
}

} // namespace danbi::codegen
