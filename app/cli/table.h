// Aligned columns for a terminal.
#pragma once

#include <string>
#include <vector>

namespace danbi::cli {

class Table {
public:
    // One letter for each column: `l` or `r`, the side that its text keeps to.
    explicit Table(std::string sides) : sides_(std::move(sides)) {}

    // Control characters become blanks, and a long cell is cut short.
    void add(std::vector<std::string> cells);

    std::string text() const;

private:
    std::string sides_;
    std::vector<std::vector<std::string>> rows_;
};

} // namespace danbi::cli
