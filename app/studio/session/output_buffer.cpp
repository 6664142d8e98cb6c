// Bounds, decodes and cleans a stream of output.
#include "app/studio/session/output_buffer.h"

#include <QRegularExpression>

#include <algorithm>
#include <bit>
#include <utility>

namespace danbi::studio {
namespace {

bool looks_binary(const QByteArray &bytes)
{
    const auto is_odd = [](unsigned char c) { return c < '\a' || (c > '\r' && c < ' ' && c != '\x1b'); };
    return std::any_of(bytes.begin(), bytes.end(), is_odd);
}

// How many bytes at the end start a UTF-8 character whose rest has not come yet.
qsizetype unfinished_tail(const QByteArray &bytes)
{
    for (qsizetype back = 1; back <= std::min<qsizetype>(3, bytes.size()); ++back) {
        const auto byte = static_cast<unsigned char>(bytes[bytes.size() - back]);
        if ((byte & 0xc0) != 0x80)
            return std::countl_one(byte) > back ? back : 0;
    }
    return 0;
}

} // namespace

void OutputBuffer::append(const QByteArray &bytes)
{
    if (binary_bytes_ > 0 ||
        (may_be_binary_ && looks_binary(bytes.last(std::min(bytes.size(), kept_bytes))))) {
        binary_bytes_ += bytes.size();
        return;
    }
    pending_ += bytes;
    if (pending_.size() <= kept_bytes)
        return;
    qsizetype cut = pending_.size() - kept_bytes;
    if (const qsizetype line_end = pending_.indexOf('\n', cut);
        line_end >= 0 && line_end < cut + longest_line)
        cut = line_end + 1;
    pending_ = pending_.sliced(cut);
    dropped_bytes_ += cut;
}

OutputBuffer::Piece OutputBuffer::take()
{
    const qsizetype whole = pending_.size() - unfinished_tail(pending_);
    const QString text = printable(QString::fromUtf8(pending_.first(whole)));
    pending_.remove(0, whole);
    return {std::exchange(dropped_bytes_, 0), text};
}

QString OutputBuffer::printable(const QString &text)
{
    static const QRegularExpression terminal_codes("\x1b\\[[0-9;?]*[A-Za-z]|\r");
    QString result;
    for (const QChar c : QString(text).remove(terminal_codes)) {
        if (c != '\n' && column_ >= longest_line && !c.isLowSurrogate()) {
            result += '\n';
            column_ = 0;
        }
        column_ = c == '\n' ? 0 : column_ + 1;
        const bool is_control = c.category() == QChar::Other_Control && c != '\n' && c != '\t';
        result += is_control ? QChar(QChar::ReplacementCharacter) : c;
    }
    return result;
}

} // namespace danbi::studio
