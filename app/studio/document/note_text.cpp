#include "app/studio/document/note_text.h"
#include "app/studio/document/strings.h"

#include <QRegularExpression>

namespace danbi::studio {

QString unwrapped_note(std::string_view note)
{
    static const QRegularExpression blank_line(R"(\n\s*\n)");
    const QString text = qt(note).trimmed();
    QStringList lines{text.section('\n', 0, 0)};
    for (const QString &paragraph : text.section('\n', 1).split(blank_line, Qt::SkipEmptyParts))
        lines << paragraph.simplified();
    return lines.join('\n');
}

QStringList split_at_code(const QString &note)
{
    QStringList spans = note.split('`');
    if (spans.size() % 2 == 0) { // the last backtick has no partner
        const QString rest = spans.takeLast();
        spans.back() += '`' + rest;
    }
    return spans;
}

QString plain_note(std::string_view note)
{
    return split_at_code(unwrapped_note(note)).join("");
}

} // namespace danbi::studio
