#include "codegen/runtime_parts.h"

#include <fstream>
#include <set>
#include <sstream>

#include <fnmatch.h>

namespace danbi::codegen {

RuntimeParts runtime_parts(const std::filesystem::path &runtime)
{
    std::error_code ignored;
    std::set<std::string> untaken;
    for (const auto &entry : std::filesystem::recursive_directory_iterator(runtime / "src", ignored))
        untaken.insert(entry.path().lexically_relative(runtime / "src"));

    RuntimeParts parts;
    std::ifstream list(runtime / "parts.txt");
    for (std::string line, name, word; std::getline(list, line);) {
        std::istringstream words(line);
        if (!(words >> name) || name.starts_with('#'))
            continue;
        RuntimePart &part = parts[name];
        part.file.name = "runtime_" + name + ".cpp";
        while (words >> word) {
            if (word.starts_with('-'))
                part.flags.push_back(word);
            std::erase_if(untaken, [&](const std::string &source) {
                const bool matches = fnmatch(word.c_str(), source.c_str(), FNM_PATHNAME | FNM_PERIOD) == 0;
                if (matches)
                    part.file.text += "#include \"" + source + "\"\n";
                return matches;
            });
        }
    }
    return parts;
}

} // namespace danbi::codegen
