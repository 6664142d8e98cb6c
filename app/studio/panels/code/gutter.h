// The margin of a code editor, where a click sets a breakpoint and an arrow marks the line that a run is at.
#pragma once

#include <QObject>

#include <vector>

class QsciScintilla;

namespace danbi::studio {

class Gutter : public QObject {
    Q_OBJECT

public:
    // These are Scintilla's numbers for the markers. Later ones are drawn over earlier ones.
    enum Marker { idle_breakpoint = 2, breakpoint, present_line, calling_line, crashed_line, line_tint };

    struct Mark {
        int line = 0; // from 1
        Marker marker = breakpoint;
    };

    explicit Gutter(QsciScintilla &editor); // The editor owns it.

    void show_marks(std::vector<Mark> marks);

signals:
    void clicked(int line);

private:
    void apply_theme();

    QsciScintilla &editor_;
    std::vector<Mark> marks_;
};

} // namespace danbi::studio
