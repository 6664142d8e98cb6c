#include "tests/support/temp_folder.h"

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace danbi::test {

namespace fs = std::filesystem;

std::string read_file(const fs::path &file)
{
    const std::ifstream stream(file, std::ios::binary);
    if (!stream)
        throw std::runtime_error("cannot read " + file.string());
    std::ostringstream contents;
    contents << stream.rdbuf();
    return std::move(contents).str();
}

TempFolder::TempFolder()
{
    std::string name = fs::temp_directory_path() / "danbi-test-XXXXXX";
    if (!mkdtemp(name.data()))
        throw std::system_error(errno, std::generic_category(), name);
    path_ = fs::canonical(name);
}

TempFolder::~TempFolder()
{
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

fs::path TempFolder::write(const fs::path &name, std::string_view contents) const
{
    const fs::path file = path_ / name;
    fs::create_directories(file.parent_path());
    std::ofstream stream(file, std::ios::binary);
    if (!(stream << contents << std::flush))
        throw std::runtime_error("cannot write " + file.string());
    return file;
}

} // namespace danbi::test
