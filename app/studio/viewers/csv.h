// Builds a table as CSV, in which numbers are exact and text can only be read as text.
#pragma once

#include <QString>

#include <span>
#include <string>

namespace danbi::studio {

struct Trace;

class Csv {
public:
    // A spreadsheet would run text that starts as a formula does, so that gets an apostrophe before it.
    Csv &text(const QString &text);
    Csv &number(const QString &digits);
    Csv &number(double value); // This writes the fewest digits that read back as the same number.
    Csv &number(float value);
    Csv &place(double x); // An axis's value is computed, so its last digit or two are only rounding.
    void end_row();

    // Writes a column for each trace, and one of `x_title` before each whose x differs from the last one's.
    void traces(std::span<const Trace> traces, const QString &x_title, const QString &y_title);

    std::string take() { return std::move(bytes_); }

private:
    Csv &cell(std::string_view contents);

    std::string bytes_;
    bool is_row_begun_ = false;
};

} // namespace danbi::studio
