#include "app/cli/table.h"

#include <algorithm>

namespace danbi::cli {
namespace {

bool starts_character(char byte)
{
    return (byte & 0xc0) != 0x80;
}

std::size_t width_of(const std::string &cell)
{
    return std::ranges::count_if(cell, starts_character);
}

} // namespace

void Table::add(std::vector<std::string> cells)
{
    constexpr std::size_t most_bytes = 160;
    for (std::string &cell : cells) {
        std::ranges::replace_if(cell, [](unsigned char each) { return each < ' ' || each == 0x7f; }, ' ');
        if (cell.size() > most_bytes)
            cell = std::string(cell.begin(),
                               std::find_if(cell.begin() + most_bytes, cell.end(), starts_character)) +
                   "...";
    }
    rows_.push_back(std::move(cells));
}

std::string Table::text() const
{
    std::vector<std::size_t> widths(sides_.size());
    for (const auto &row : rows_)
        for (std::size_t i = 0; i < row.size(); ++i)
            widths.at(i) = std::max(widths.at(i), width_of(row[i]));
    std::string text;
    for (const auto &row : rows_) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::string blanks(widths[i] - width_of(row[i]), ' ');
            line += (sides_[i] == 'r' ? blanks + row[i] : row[i] + blanks) + "  ";
        }
        text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
    }
    return text;
}

} // namespace danbi::cli
