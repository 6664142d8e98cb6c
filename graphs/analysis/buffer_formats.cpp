#include "graphs/analysis/buffer_formats.h"

#include <algorithm>
#include <filesystem>
#include <map>

namespace danbi::graphs {

std::string reader_of_buffer_file(const std::string &file)
{
    static const std::map<std::string, std::string> readers{
        {".txt", "io.read_numbers"}, {".csv", "io.read_csv"},    {".tsv", "io.read_csv"},
        {".tab", "io.read_csv"},     {".npy", "io.read_npy"},    {".wav", "io.read_audio"},
        {".wave", "io.read_audio"},  {".rf64", "io.read_audio"}, {".w64", "io.read_audio"},
        {".flac", "io.read_audio"},  {".aif", "io.read_audio"},  {".aiff", "io.read_audio"},
        {".aifc", "io.read_audio"},  {".au", "io.read_audio"},   {".caf", "io.read_audio"},
        {".ogg", "io.read_audio"},   {".oga", "io.read_audio"},  {".opus", "io.read_audio"},
        {".mp3", "io.read_audio"},   {".m4a", "io.read_audio"},
    };
    std::string extension = std::filesystem::path(file).extension();
    std::ranges::transform(extension, extension.begin(), [](char each) {
        return each >= 'A' && each <= 'Z' ? static_cast<char>(each - 'A' + 'a') : each;
    });
    const auto found = readers.find(extension);
    return found == readers.end() ? "" : found->second;
}

} // namespace danbi::graphs
