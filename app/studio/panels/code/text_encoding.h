// Reads a text file in the encoding that it has, so that saving changes only what the user changed.
#pragma once

#include <QByteArray>
#include <QString>

namespace danbi::studio {

enum class TextEncoding { utf8, utf8_with_mark, utf16_little, utf16_big, latin1 };

struct DecodedText {
    QString text; // with its line ends as they were
    TextEncoding encoding = TextEncoding::utf8;
};

// Bytes that are no valid Unicode are read as Latin-1, which gives every one of them back.
DecodedText decode_text(const QByteArray &bytes);

// Text that has outgrown Latin-1 is written as UTF-8.
QByteArray encode_text(const QString &text, TextEncoding encoding);

} // namespace danbi::studio
