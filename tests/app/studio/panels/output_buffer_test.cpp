// What reaches the console of a run's output.
#include "app/studio/session/output_buffer.h"

#include <gtest/gtest.h>

namespace danbi::studio {
namespace {

TEST(OutputBuffer, JoinsACharacterThatWasCutInTwo)
{
    OutputBuffer buffer(true);
    buffer.append("caf\xc3");
    EXPECT_EQ(buffer.take().text.toStdString(), "caf");
    buffer.append("\xa9\n");
    EXPECT_EQ(buffer.take().text.toStdString(), "é\n");
}

TEST(OutputBuffer, KeepsWholeLinesOfTheTailAndCountsTheRest)
{
    OutputBuffer buffer(true);
    const QByteArray flood = QByteArray("0123456789\n").repeated(100'000) + "last\n";
    buffer.append(flood);
    const OutputBuffer::Piece piece = buffer.take();
    EXPECT_EQ(piece.dropped_bytes + piece.text.size(), flood.size());
    EXPECT_LE(piece.text.size(), OutputBuffer::kept_bytes);
    EXPECT_TRUE(piece.text.startsWith("0123") && piece.text.endsWith("last\n"));
}

TEST(OutputBuffer, BreaksALineThatNeverEnds)
{
    OutputBuffer buffer(true);
    QString shown;
    for (int i = 0; i < 10; ++i) {
        buffer.append(QByteArray(OutputBuffer::longest_line / 2, 'x'));
        shown += buffer.take().text;
    }
    EXPECT_EQ(shown.count('\n'), 4);
}

TEST(OutputBuffer, OnlyCountsOutputThatIsNoText)
{
    OutputBuffer buffer(true);
    buffer.append(QByteArray("\x1f\x8b\0\0", 4));
    buffer.append("letters by chance");
    EXPECT_EQ(buffer.binary_bytes(), 21);
    EXPECT_TRUE(buffer.take().text.isEmpty());
}

TEST(OutputBuffer, MessagesStayTextWithoutTerminalCodes)
{
    OutputBuffer buffer(false);
    buffer.append("\x1b[31mred\x1b[0m\r\n\x01!");
    EXPECT_EQ(buffer.take().text.toStdString(), "red\n\uFFFD!");
}

} // namespace
} // namespace danbi::studio
