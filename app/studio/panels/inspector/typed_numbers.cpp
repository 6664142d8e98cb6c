#include "app/studio/panels/inspector/typed_numbers.h"

#include <QLocale>
#include <QRegularExpression>

namespace danbi::studio {
namespace {

bool has_quotes(const QString &text)
{
    return text.contains('"') || text.contains('\'');
}

} // namespace

QString with_decimal_points(const QString &text)
{
    // Points may group the thousands, and a zero before the comma may be left out.
    static const QRegularExpression number(
        R"((?<![\w.,])([1-9]\d{0,2}(?:\.\d{3})+|\d+|(?<!\d )),(?=\d++(?!\.)))");
    static const QRegularExpression comma_between_items(R"(,[^\s\]}])");
    if (QLocale().decimalPoint() != "," || has_quotes(text))
        return text;
    QString respelled;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch &match : number.globalMatch(text)) {
        respelled += text.sliced(copied, match.capturedStart() - copied);
        respelled += (match.capturedLength(1) > 0 ? match.captured(1).remove('.') : "0") + '.';
        copied = match.capturedEnd();
    }
    respelled += text.sliced(copied);
    return respelled.contains(comma_between_items) ? text : respelled;
}

QString as_comma_list(const QString &text)
{
    static const QRegularExpression gap(R"(\s*;\s*|(?<=\d)\s+(?=[-+]?\d))");
    return has_quotes(text) ? text : with_decimal_points(text).replace(gap, ", ");
}

} // namespace danbi::studio
