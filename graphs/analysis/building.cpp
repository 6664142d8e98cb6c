// What a graph says of how it is built: its kernels' languages, its other sources, and its flags.
#include "graphs/analysis/draft.h"

#include "graphs/model/c_names.h"
#include "graphs/model/flags.h"
#include "graphs/model/language.h"

namespace danbi::graphs {

namespace {

std::filesystem::path beside_graph(const Scope &scope, std::string_view path)
{
    const std::filesystem::path whole = (scope.source.folder / path).lexically_normal();
    return whole.has_filename() ? whole : whole.parent_path();
}

template <class T>
void add_once(std::vector<T> &list, T item)
{
    if (std::ranges::count(list, item) == 0)
        list.push_back(std::move(item));
}

// A flag must reach the compiler as one word through make and CMake too.
std::string word_fault(const std::string &flag)
{
    if (std::ranges::any_of(flag, [](unsigned char each) { return each < ' '; }) ||
        flag.find_first_of(";#\\") != std::string::npos || flag.find("$<") != std::string::npos)
        return "a flag cannot hold a control character, ';', '#', '\\' or \"$<\"";
    if (flag.find(" -") != std::string::npos || flag.starts_with(' '))
        return fmt::format("'{}' is not one flag; give each a string of its own", flag);
    if (flag.size() >= 2 && flag[0] == '-' &&
        std::string_view("ILlDU").find(flag[1]) != std::string_view::npos &&
        (flag.size() == 2 || flag[2] == ' '))
        return fmt::format("write the value of '{0}' right after it, as in \"{0}name\"", flag.substr(0, 2));
    return {};
}

// Any other flag could change how floats are rounded, or how the kernel's struct is laid out.
std::string compile_flag_fault(const std::string &flag)
{
    const bool is_allowed = flag.starts_with("-I") || flag.starts_with("-D") || flag.starts_with("-U") ||
                            flag == "-pthread" || flag == "-fopenmp" ||
                            (flag.starts_with("-W") && flag.find(',') == std::string::npos);
    return is_allowed
               ? word_fault(flag)
               : fmt::format(
                     "'{}' cannot be in compile_flags, which takes -I, -D, -U, -W, -pthread and -fopenmp",
                     flag);
}

bool is_shared_library(std::string_view file)
{
    return file.ends_with(".so") || file.find(".so.") != std::string_view::npos;
}

std::string link_flag_fault(const std::string &flag)
{
    if (flag.starts_with('-') || flag.ends_with(".a") || flag.ends_with(".o") || is_shared_library(flag))
        return word_fault(flag);
    return fmt::format("'{}' is neither a flag such as \"-lz\" nor a library's file; pkg-config names go in "
                       "'libraries', and C and C++ files in 'sources'",
                       flag);
}

void add_sources(const Scope &scope)
{
    for (const std::string &source : scope.graph().sources) {
        const std::string ending = std::filesystem::path(source).extension();
        if (language_of(source) == Language::cpp ? ending.starts_with(".h") : ending != ".c")
            scope.error({&scope.graph(), nullptr, "sources"},
                        fmt::format("'{}' cannot be in sources, which lists the C and C++ files to compile; "
                                    "headers and Python modules are found without it",
                                    source));
        else
            add_once(scope.run.plan.sources, beside_graph(scope, source));
    }
}

// A graph and its subgraphs share their flags, so the later of two definitions would silently serve both.
std::string macro_fault(const std::string &flag, const std::vector<std::string> &earlier)
{
    const auto macro_of = [](const std::string &each) {
        return each.starts_with("-D") || each.starts_with("-U") ? each.substr(2, each.find('=') - 2) : "";
    };
    const std::string macro = macro_of(flag);
    for (const std::string &other : earlier)
        if (!macro.empty() && other != flag && macro_of(other) == macro)
            return fmt::format("'{}' contradicts '{}'; a graph and its subgraphs share their compile_flags",
                               flag, other);
    return {};
}

void add_compile_flags(const Scope &scope)
{
    for (const std::string &flag : scope.graph().compile_flags) {
        std::string fault = compile_flag_fault(flag);
        if (fault.empty())
            fault = macro_fault(flag, scope.run.plan.compile_flags);
        if (!fault.empty())
            scope.error({&scope.graph(), nullptr, "compile_flags"}, std::move(fault));
        else if (const auto named = path_in_flag(flag); named && !named->path.starts_with('/'))
            add_once(scope.run.plan.include_folders, beside_graph(scope, named->path));
        else
            add_once(scope.run.plan.compile_flags, flag);
    }
}

// The order of a linker's flags matters, and they may repeat, so only a second use of the same graph adds
// none.
void add_link_flags(const Scope &scope)
{
    std::vector<std::string> flags;
    for (const std::string &flag : scope.graph().link_flags) {
        scope.error({&scope.graph(), nullptr, "link_flags"}, link_flag_fault(flag));
        const auto named = path_in_flag(flag);
        if (!named) {
            flags.push_back(flag);
            continue;
        }
        const std::filesystem::path path = beside_graph(scope, named->path);
        flags.push_back(std::string(named->option) + path.string());
        // The program finds a shared library where the linker did.
        if (const std::string folder = named->option.empty() ? path.parent_path() : path;
            (named->option == "-L" || is_shared_library(flag)) && folder.find(',') == std::string::npos)
            flags.push_back("-Wl,-rpath," + folder);
    }
    std::vector<std::string> &all = scope.run.plan.link_flags;
    if (std::ranges::search(all, flags).empty())
        all.insert(all.end(), flags.begin(), flags.end());
}

void check_cpp_names(const Draft &draft)
{
    const PlanFunction &function = draft.function;
    for (const auto &[key, fields] : {std::pair{"inputs", &function.inputs},
                                      {"outputs", &function.outputs},
                                      {"params", &function.params},
                                      {"buffers", &function.buffers}})
        for (const PlanField &field : *fields)
            if (is_cpp_keyword(field.name))
                draft.scope().error(
                    draft.at(draft.library ? "use" : key),
                    fmt::format("'{}' is written in C++, which does not allow a field named '{}'",
                                draft.kernel.name, field.name));
}

} // namespace

void check_building(const Scope &scope)
{
    add_sources(scope);
    add_compile_flags(scope);
    add_link_flags(scope);
}

void check_language(Draft &draft)
{
    const std::filesystem::path file = draft.card.interface.file;
    const Language language = language_of(file);
    if (!has_known_ending(file))
        draft.scope().error(
            draft.at(draft.library ? "use" : "source"),
            fmt::format(
                "the ending of '{}' names no language; a kernel is C (.c), C++ (.cpp) or Python (.py)",
                file.filename().string()));
    if (language != Language::c && draft.function.form == Form::paper)
        draft.scope().error(draft.at("style"),
                            fmt::format("the paper's style is for C, and '{}' is {}",
                                        file.filename().string(), language_name(language)));
    if (language == Language::cpp)
        check_cpp_names(draft);
    // A Python kernel's thread sleeps while its interpreter works, which may be for any length of time.
    draft.planned.blocking |= language == Language::python;
}

} // namespace danbi::graphs
