#include "app/studio/viewers/csv.h"

#include "app/studio/panels/plot/chart.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace danbi::studio {
namespace {

std::string digits_of(auto... number_and_format)
{
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.begin(), digits.end(), number_and_format...).ptr};
}

} // namespace

Csv &Csv::cell(std::string_view contents)
{
    if (std::exchange(is_row_begun_, true))
        bytes_ += ',';
    bytes_ += contents;
    return *this;
}

Csv &Csv::text(const QString &text)
{
    const QString start = text.trimmed().left(1);
    const bool is_like_a_formula = !start.isEmpty() && QStringLiteral("=+-@").contains(start);
    return cell(
        ((is_like_a_formula ? "\"'" : "\"") + QString(text).replace('"', "\"\"") + '"').toStdString());
}

Csv &Csv::number(const QString &digits)
{
    return cell(digits.toStdString());
}

Csv &Csv::number(double value)
{
    return cell(digits_of(value));
}

Csv &Csv::number(float value)
{
    return cell(digits_of(value));
}

Csv &Csv::place(double x)
{
    return cell(digits_of(x + 0.0, std::chars_format::general, 15));
}

void Csv::end_row()
{
    bytes_ += '\n';
    is_row_begun_ = false;
}

void Csv::traces(std::span<const Trace> traces, const QString &x_title, const QString &y_title)
{
    std::vector<bool> has_x;
    std::size_t rows = 0;
    for (std::size_t i = 0; i < traces.size(); ++i) {
        const Trace &own = traces[i], &last = traces[i == 0 ? 0 : i - 1];
        has_x.push_back(i == 0 || own.start != last.start || own.step != last.step || own.xs != last.xs ||
                        own.values.size() != last.values.size());
        rows = std::max(rows, own.values.size());
        if (has_x[i])
            text(x_title);
        text(own.name.isEmpty() ? y_title : own.name);
    }
    end_row();
    for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t i = 0; i < traces.size(); ++i) {
            const Trace &trace = traces[i];
            const bool has_value = row < trace.values.size();
            if (has_x[i] && has_value)
                place(trace.x(row));
            else if (has_x[i])
                cell({});
            if (!has_value)
                cell({});
            else if (trace.exact)
                number(trace.exact(row));
            else
                number(trace.values[row]);
        }
        end_row();
    }
}

} // namespace danbi::studio
