#include "graphs/model/language.h"

#include "graphs/model/graph.h"

#include <algorithm>
#include <array>

namespace danbi::graphs {

namespace {

struct FileEnding {
    std::string_view text;
    Language language;
};

// Each language's usual ending comes before its others.
constexpr auto file_endings = std::to_array<FileEnding>({
    {".c", Language::c},
    {".h", Language::c},
    {".inc", Language::c},
    {"", Language::c},
    {".cpp", Language::cpp},
    {".cc", Language::cpp},
    {".cxx", Language::cpp},
    {".c++", Language::cpp},
    {".cp", Language::cpp},
    {".C", Language::cpp},
    {".CPP", Language::cpp},
    {".hpp", Language::cpp},
    {".hh", Language::cpp},
    {".hxx", Language::cpp},
    {".py", Language::python},
});

const FileEnding *find_file_ending(const std::filesystem::path &source)
{
    const auto found = std::ranges::find(file_endings, source.extension().native(), &FileEnding::text);
    return found == file_endings.end() ? nullptr : &*found;
}

} // namespace

Language language_of(const std::filesystem::path &source)
{
    const FileEnding *ending = find_file_ending(source);
    return ending ? ending->language : Language::c;
}

bool has_known_ending(const std::filesystem::path &source)
{
    return find_file_ending(source) != nullptr;
}

std::string_view language_name(Language language)
{
    return language == Language::c ? "C" : language == Language::cpp ? "C++" : "Python";
}

std::string_view usual_ending(Language language)
{
    return std::ranges::find(file_endings, language, &FileEnding::language)->text;
}

void set_language(Kernel &kernel, Language language)
{
    if (language_of(kernel.source_name()) == language)
        return;
    const std::string source =
        std::filesystem::path(kernel.source_name()).replace_extension(usual_ending(language));
    kernel.source = source == kernel.function_name() + ".c" ? "" : source;
}

void rename_source(Kernel &kernel, std::string_view old_function)
{
    if (const std::filesystem::path source = kernel.source;
        !source.has_parent_path() && source.stem() == old_function)
        kernel.source = kernel.function_name() + source.extension().string();
}

} // namespace danbi::graphs
