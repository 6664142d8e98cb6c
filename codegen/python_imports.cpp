#include "codegen/python_imports.h"

#include "graphs/file/disk.h"
#include "graphs/model/characters.h"

#include <algorithm>
#include <set>
#include <string>

namespace danbi::codegen {
namespace {

namespace fs = std::filesystem;

bool is_in_python_word(char each)
{
    return graphs::is_name_character(each) || each == '.' || static_cast<unsigned char>(each) >= 0x80;
}

// Splits a statement into its names and commas.
std::vector<std::string_view> python_words(std::string_view statement)
{
    std::vector<std::string_view> words;
    while (!statement.empty()) {
        const auto length = static_cast<std::size_t>(std::ranges::find_if_not(statement, is_in_python_word) -
                                                     statement.begin());
        const std::string_view word = statement.substr(0, std::max<std::size_t>(length, 1));
        if (length > 0 || word == ",")
            words.push_back(word);
        statement.remove_prefix(word.size());
    }
    return words;
}

// Gives the first part of each module's name. A statement inside a string can only add one that is not
// needed.
std::set<std::string> imported_names(std::string text)
{
    for (const std::string_view skipped : {"\xef\xbb\xbf", "\\\r\n", "\\\n"})
        for (std::size_t at = 0; (at = text.find(skipped, at)) != std::string::npos;)
            text.replace(at, skipped.size(), skipped.size(), ' ');
    std::set<std::string> names;
    for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
        end = std::min(text.find_first_of("\r\n;:#", start), text.size());
        const std::vector<std::string_view> words =
            python_words(std::string_view(text).substr(start, end - start));
        for (std::size_t i = 1; i < words.size(); ++i)
            if (words[0] == "import"
                    ? i == 1 || words[i - 1] == ","
                    : words[0] == "from" && i == 1 && words.size() > 2 && words[2] == "import")
                names.emplace(words[i].substr(0, words[i].find('.')));
        if (end < text.size() && text[end] == '#')
            end = std::min(text.find_first_of("\r\n", end), text.size());
    }
    names.erase("");
    return names;
}

// A folder is a package only if it holds a module, so that one of data that has a module's name is passed
// over.
std::vector<fs::path> files_of_package(const fs::path &folder)
{
    std::vector<fs::path> files;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
        if (const std::string name = entry->path().filename(); name.starts_with('.') || name == "__pycache__")
            entry.disable_recursion_pending();
        else if (entry->is_regular_file(error))
            files.push_back(entry->path());
    }
    if (std::ranges::count(files, fs::path(".py"), &fs::path::extension) == 0)
        return {};
    std::ranges::sort(files);
    return files;
}

} // namespace

std::vector<fs::path> with_imported_files(const fs::path &source)
{
    std::vector<fs::path> files{source};
    std::set<std::string> sought{source.stem()};
    for (std::size_t i = 0; i < files.size(); ++i) {
        std::string cause;
        std::error_code ignored;
        if (files[i].extension() != ".py" || !fs::is_regular_file(files[i], ignored))
            continue;
        for (const std::string &name : imported_names(graphs::read_file(files[i], cause).value_or(""))) {
            if (!sought.insert(name).second)
                continue;
            if (fs::path module = source.parent_path() / (name + ".py"); fs::is_regular_file(module, ignored))
                files.push_back(std::move(module));
            for (fs::path &file : files_of_package(source.parent_path() / name))
                files.push_back(std::move(file));
        }
    }
    return files;
}

} // namespace danbi::codegen
