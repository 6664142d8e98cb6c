// Numbers as people type them on their own desktop, respelled as the graph file has them.
#pragma once

#include <QString>

namespace danbi::studio {

// Where the desktop writes a half as 0,5: each such number in `text` gets a point, be it alone, in a list, in
// arithmetic or in a condition. Text with quotes stays as it is. So does text such as 1,2,3 or [1,2],[3,4],
// which has commas between its items and no blank after them.
QString with_decimal_points(const QString &text);

// Writes out each number that has a metric prefix, and perhaps "Hz": 2k is 2000, and 100.1 MHz is 100100000.
// With `keeps_point`, a number that was typed with a point stays a float. Text with quotes stays as it is.
QString without_metric_prefixes(const QString &text, bool keeps_point = false);

// The reverse for one number, with all its digits: 100300000 is "100.3 M". From 0.001 to 9999 it has no
// prefix.
QString with_metric_prefix(double number);

// Gives decimal points to a list, whose items may also have semicolons or blanks between them, and get
// commas.
QString as_comma_list(const QString &text);

} // namespace danbi::studio
