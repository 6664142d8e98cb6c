// Aligned columns for a terminal.
#pragma once

#include "app/services/debug_client/reports.h"

#include <algorithm>

namespace danbi::cli {

struct Table {
    // Control characters become blanks, and a long cell is cut short between two characters.
    void add(std::vector<std::string> cells)
    {
        constexpr std::size_t most_bytes = 160;
        const auto starts_character = [](char byte) { return (byte & 0xc0) != 0x80; };
        for (std::string &cell : cells) {
            std::ranges::replace_if(cell, [](unsigned char each) { return each < ' ' || each == 0x7f; }, ' ');
            if (cell.size() > most_bytes)
                cell.replace(std::find_if(cell.begin() + most_bytes, cell.end(), starts_character),
                             cell.end(), "...");
        }
        rows.push_back(std::move(cells));
    }

    std::string text() const { return debug_client::table_text(rows, sides, "") + '\n'; }

    std::string sides; // One letter for each column, `l` or `r`, gives the side that its text keeps to.
    debug_client::Rows rows;
};

} // namespace danbi::cli
