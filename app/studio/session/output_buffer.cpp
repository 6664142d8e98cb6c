// Bounds, decodes and cleans a stream of output.
#include "app/studio/session/output_buffer.h"

#include <QRegularExpression>

#include <algorithm>
#include <utility>

namespace danbi::studio {
namespace {

bool looks_binary(const QByteArray &bytes)
{
    const auto is_odd = [](unsigned char c) { return c < '\a' || (c > '\r' && c < ' ' && c != '\x1b'); };
    return std::any_of(bytes.begin(), bytes.end(), is_odd);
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
    decoder_.resetState();
}

OutputBuffer::Piece OutputBuffer::take()
{
    static const QRegularExpression terminal_codes("\x1b\\[[0-9;?]*[A-Za-z]");
    QString text = decoder_(std::exchange(pending_, {}));
    return {std::exchange(dropped_bytes_, 0), printable(text.remove(terminal_codes), column_)};
}

QString printable(const QString &text, qsizetype &column, QChar stand_in)
{
    QString result;
    for (const QChar c : text) {
        if (c == '\r')
            continue;
        if (c != '\n' && column >= OutputBuffer::longest_line && !c.isLowSurrogate()) {
            result += '\n';
            column = 0;
        }
        column = c == '\n' ? 0 : column + 1;
        result += c.category() == QChar::Other_Control && c != '\n' && c != '\t' ? stand_in : c;
    }
    return result;
}

} // namespace danbi::studio
