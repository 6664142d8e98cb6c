#include "app/studio/panels/inspector/typed_numbers.h"

#include <QHash>
#include <QLocale>
#include <QMap>
#include <QRegularExpression>

#include <cmath>

namespace danbi::studio {
namespace {

bool has_quotes(const QString &text)
{
    return text.contains('"') || text.contains('\'');
}

template <typename Spelling>
QString respell(const QString &text, const QRegularExpression &pattern, const Spelling &spelling_of)
{
    QString respelled;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch &match : pattern.globalMatch(text)) {
        respelled += text.sliced(copied, match.capturedStart() - copied) + spelling_of(match);
        copied = match.capturedEnd();
    }
    return respelled + text.sliced(copied);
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
    const QString respelled = respell(text, number, [](const QRegularExpressionMatch &match) -> QString {
        return (match.capturedLength(1) > 0 ? match.captured(1).remove('.') : "0") + '.';
    });
    return respelled.contains(comma_between_items) ? text : respelled;
}

QString without_metric_prefixes(const QString &text, bool keeps_point)
{
    static const QRegularExpression number(
        R"((?<![\w.$])(\d+\.?\d*|\.\d+) ?(?:([pnuµμmkKMGT])|([mkKMGT]?)Hz)(?![\w.]))");
    static const QHash<QString, int> powers{{"p", -12}, {"n", -9}, {"u", -6}, {"µ", -6}, {"μ", -6}, {"m", -3},
                                            {"k", 3},   {"K", 3},  {"M", 6},  {"G", 9},  {"T", 12}};
    return has_quotes(text) ? text : respell(text, number, [&](const QRegularExpressionMatch &match) {
        // The exponent is parsed with the digits, so the value is rounded only once.
        const QString exponent = QString::number(powers.value(match.captured(2) + match.captured(3)));
        const QString digits = QString::number((match.captured(1) + 'e' + exponent).toDouble(), 'f',
                                               QLocale::FloatingPointShortest);
        return keeps_point && match.captured(1).contains('.') && !digits.contains('.') ? digits + ".0"
                                                                                       : digits;
    });
}

QString with_metric_prefix(double number)
{
    static const QMap<int, QString> prefixes{{-12, " p"}, {-9, " n"}, {-6, " µ"}, {3, " k"},
                                             {6, " M"},   {9, " G"},  {12, " T"}};
    const auto shortest = [](double value, char format) {
        return QString::number(value, format, QLocale::FloatingPointShortest);
    };
    const double size = std::abs(number);
    if (size == 0 || (size >= 1e-3 && size < 1e4))
        return shortest(number, 'f');
    if (const bool has_prefix = size >= 1e-12 && size < 1e15; !has_prefix)
        return shortest(number, 'g');
    // The point is moved in the text, since a division would change the last digits.
    const QString scientific = shortest(size, 'e');
    const int exponent = scientific.section('e', 1).toInt();
    const int power = (exponent + 12) / 3 * 3 - 12, whole_digits = exponent - power + 1;
    QString digits = scientific.section('e', 0, 0).remove('.').leftJustified(whole_digits, '0');
    if (digits.size() > whole_digits)
        digits.insert(whole_digits, '.');
    return (number < 0 ? "-" : "") + digits + prefixes[power];
}

QString as_comma_list(const QString &text)
{
    static const QRegularExpression gap(R"(\s*;\s*|(?<=\d)\s+(?=[-+]?\d))");
    return has_quotes(text) ? text : with_decimal_points(text).replace(gap, ", ");
}

} // namespace danbi::studio
