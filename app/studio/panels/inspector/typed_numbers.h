// Numbers as people type them on their own desktop, respelled as the graph file has them.
#pragma once

#include <QString>

namespace danbi::studio {

// Where the desktop writes a half as 0,5: each such number in `text` gets a point, be it alone, in a list, in
// arithmetic or in a condition. Text with quotes stays as it is. So does text such as 1,2,3 or [1,2],[3,4],
// which has commas between its items and no blank after them.
QString with_decimal_points(const QString &text);

// The same for a list, whose items may also have semicolons or blanks between them, and get commas.
QString as_comma_list(const QString &text);

} // namespace danbi::studio
