// The colours and fonts of the editor, in one place so that canvas, panels and pictures agree.
#pragma once

#include <QColor>
#include <QFont>
#include <QObject>

class QPalette;

namespace danbi::studio {

// Colours that carry meaning differ in lightness as well as hue, for colour-blind users.
struct Theme {
    bool is_dark = false;

    QColor window; // bars and panels
    QColor field;  // text fields, lists and code
    QColor button;
    QColor border;
    QColor text;
    QColor muted_text;
    QColor accent;         // selection, focus and ports
    QColor text_on_signal; // on a fill of `accent`, `error`, `warning` or `working`
    QColor error;
    QColor warning;

    QColor canvas;
    QColor grid;
    QColor card;
    QColor card_border;
    QColor note;
    QColor queue;
    QColor feedback;
    QColor buffer;

    QColor working;
    QColor input_empty;
    QColor output_full;
    QColor ticket; // ticket links, and time spent waiting for a ticket
    QColor heat;   // a card's fill at the top of the heat scale
    QColor cold;   // and at the bottom, in a comparison

    // Sized in pixels, so that a card measures the same on every screen and in every picture.
    QFont title_font;
    QFont body_font;
    QFont label_font; // between body and small
    QFont small_font;
    QFont tag_font;
    QFont code_font;

    QPalette palette() const;

    // These need a QGuiApplication.
    static const Theme &light();
    static const Theme &dark();
    static const Theme &current();
    static void set_current(const Theme &theme); // `light()` or `dark()`
};

// Tells widgets that `Theme::current()` has changed.
class ThemeEvents : public QObject {
    Q_OBJECT

public:
    static ThemeEvents *instance();

signals:
    void changed();
};

QColor mix(const QColor &from, const QColor &to, double share);
QColor with_alpha(QColor colour, double alpha);

} // namespace danbi::studio
