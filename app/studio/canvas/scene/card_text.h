// Fits a card's name, its settings and a note's text into the room that the zoom leaves them.
#pragma once

#include <QRectF>
#include <QStringList>

class QColor;
class QFont;

namespace danbi::studio {

class Brush;
struct Card;
struct Theme;

// A card's name as it is drawn from afar: as large as fits, on two lines if that is larger, and wider than
// its card if it would otherwise be too small to read.
struct NameLines {
    static constexpr double margin = 8, overhang = 28; // on each side

    QStringList lines;
    const QFont *font;
    double width;  // of the longer line
    bool is_whole; // Otherwise it ends in an ellipsis.
};

NameLines lay_out_name(const Card &card, const Theme &theme, double scale);

// Paints as many of a kernel's settings as `area` has lines for.
void paint_settings(Brush &brush, const Card &card, const QRectF &area, const QColor &muted);

// A note's text as it is drawn. From afar it is wrapped again in a larger font, for which the note grows into
// the free room below it. If that is not enough, the text is cut short.
struct NoteLines {
    std::vector<std::string> lines;
    int size; // of the font
    double pitch, height;
    bool is_whole = true;
};

NoteLines lay_out_note(const Card &card, double scale, double room_below);

// The distance between the baselines of small text.
double line_pitch(const QFont &font);

} // namespace danbi::studio
