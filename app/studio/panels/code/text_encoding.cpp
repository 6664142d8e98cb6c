// Finds the encoding by trying: the right one is the first that gives the same bytes back.
#include "app/studio/panels/code/text_encoding.h"

#include <QStringConverter>

namespace danbi::studio {
namespace {

struct Converter {
    QStringConverter::Encoding encoding;
    QByteArray mark;
};

Converter converter(TextEncoding encoding)
{
    switch (encoding) {
    case TextEncoding::utf8_with_mark:
        return {QStringConverter::Utf8, "\xef\xbb\xbf"};
    case TextEncoding::utf16_little:
        return {QStringConverter::Utf16LE, "\xff\xfe"};
    case TextEncoding::utf16_big:
        return {QStringConverter::Utf16BE, "\xfe\xff"};
    default:
        return {QStringConverter::Utf8, {}};
    }
}

} // namespace

DecodedText decode_text(const QByteArray &bytes)
{
    using enum TextEncoding;
    for (const TextEncoding encoding : {utf8_with_mark, utf16_little, utf16_big, utf8}) {
        const Converter candidate = converter(encoding);
        if (!bytes.startsWith(candidate.mark))
            continue;
        const QString text = QStringDecoder(candidate.encoding)(bytes.mid(candidate.mark.size()));
        if (encode_text(text, encoding) == bytes)
            return {text, encoding};
    }
    return {QString::fromLatin1(bytes), latin1};
}

QByteArray encode_text(const QString &text, TextEncoding encoding)
{
    if (encoding == TextEncoding::latin1 && QString::fromLatin1(text.toLatin1()) == text)
        return text.toLatin1();
    const Converter chosen = converter(encoding);
    return chosen.mark + QByteArray(QStringEncoder(chosen.encoding)(text));
}

} // namespace danbi::studio
