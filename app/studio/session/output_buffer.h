// Stands between a run's output and the console. A graph may write gigabytes, or bytes that are no text, and
// the window must answer all the same, so this keeps a bounded tail and counts the rest.
#pragma once

#include <QByteArray>
#include <QStringDecoder>

namespace danbi::studio {

class OutputBuffer {
public:
    struct Piece {
        qint64 dropped_bytes = 0; // lost just before `text`
        QString text;
    };

    static constexpr qsizetype kept_bytes = 16 * 1024;
    static constexpr qsizetype longest_line = 1000;

    // Standard output may be a stream of raw items. Standard error stays text whatever it holds.
    explicit OutputBuffer(bool may_be_binary) : may_be_binary_(may_be_binary) {}

    void append(const QByteArray &bytes);

    // What came since the last call, with no control characters and long lines broken.
    Piece take();

    // Once the stream has shown that it is no text, the rest of it is only counted.
    qint64 binary_bytes() const { return binary_bytes_; }

private:
    bool may_be_binary_;
    QByteArray pending_;
    QStringDecoder decoder_{QStringDecoder::Utf8}; // It holds a character whose rest has not come yet.
    qint64 dropped_bytes_ = 0;
    qint64 binary_bytes_ = 0;
    qsizetype column_ = 0;
};

// Puts `stand_in` for control characters, and breaks long lines, whose layout would stall the window.
// `column` is the length of the line so far.
QString printable(const QString &text, qsizetype &column, QChar stand_in = QChar::ReplacementCharacter);

} // namespace danbi::studio
