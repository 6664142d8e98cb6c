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

// Gives the first part of each name that follows `import` or `from` in its statement. A word too many, as in a
// comment, can only add a module that is not needed.
std::set<std::string> imported_names(std::string_view text)
{
    if (text.starts_with("\xef\xbb\xbf"))
        text.remove_prefix(3);
    std::set<std::string> names;
    enum class Place { elsewhere, before_name, after_name, after_from } place = Place::elsewhere;
    for (bool is_from = false; !text.empty();) {
        const auto length = static_cast<std::size_t>(std::ranges::find_if_not(text, is_in_python_word) - text.begin());
        const std::size_t line_end = text.starts_with("\\\r\n") ? 3 : text.starts_with("\\\n") ? 2 : 1;
        const std::string_view word = text.substr(0, length > 0 ? length : line_end);
        text.remove_prefix(word.size());
        if (word == "\n" || word == "\r" || word == ";" || word == "#") {
            place = Place::elsewhere;
        } else if (place == Place::elsewhere && (word == "import" || word == "from")) {
            is_from = word == "from";
            place = Place::before_name;
        } else if (place == Place::before_name && length > 0) {
            names.emplace(word.substr(0, word.find('.')));
            place = is_from ? Place::after_from : Place::after_name;
        } else if (place == Place::after_name && word == ",") {
            place = Place::before_name;
        }
    }
    names.erase("");
    return names;
}

// A folder is a package only if it holds a module, so that one of data that has a module's name is passed over.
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
