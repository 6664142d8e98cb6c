// The light and dark themes, and which of them is in use.
#include "app/studio/canvas/theme.h"

#include <QFontDatabase>
#include <QPalette>

namespace danbi::studio {
namespace {

const Theme *current_theme = nullptr;

QFont make_font(const QStringList &families, int pixels, QFont::Weight weight = QFont::Normal)
{
    QFont font;
    font.setFamilies(families);
    font.setPixelSize(pixels);
    font.setWeight(weight);
    // Hinted text changes its width with the zoom, and would leave its card.
    font.setHintingPreference(QFont::PreferNoHinting);
    font.setStyleStrategy(QFont::NoSubpixelAntialias);
    return font;
}

Theme with_fonts(Theme theme)
{
    const QStringList sans{"Inter", QFontDatabase::systemFont(QFontDatabase::GeneralFont).family()};
    theme.title_font = make_font(sans, 14, QFont::DemiBold);
    theme.body_font = make_font(sans, 12);
    theme.label_font = make_font(sans, 11);
    theme.small_font = make_font(sans, 10);
    theme.tag_font = make_font(sans, 11, QFont::DemiBold);
    theme.code_font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    theme.code_font.setStyleHint(QFont::Monospace);
    theme.code_font.setPixelSize(13);
    return theme;
}

} // namespace

const Theme &Theme::light()
{
    static const Theme theme = with_fonts({
        .is_dark = false,
        .window = QColor(0xeef0f4),
        .field = QColor(0xffffff),
        .button = QColor(0xdfe3ea),
        .border = QColor(0xd0d5de),
        .text = QColor(0x1b2028),
        .muted_text = QColor(0x566070),
        .accent = QColor(0x1769d2),
        .text_on_signal = QColor(0xffffff),
        .error = QColor(0xcf2a35),
        .warning = QColor(0x9c6500),
        .canvas = QColor(0xf8f9fb),
        .grid = QColor(0xccd2dc),
        .card = QColor(0xffffff),
        .card_border = QColor(0xbcc4d0),
        .note = QColor(0xfff7d9),
        .queue = QColor(0x8190a6),
        .feedback = QColor(0xa8488f),
        .buffer = QColor(0x0f8292),
        .working = QColor(0x0b8761),
        .input_empty = QColor(0xaebbd0),
        .output_full = QColor(0xd9560f),
        .ticket = QColor(0xc99700),
        .heat = QColor(0xffc596),
        .cold = QColor(0xb5d6fb),
    });
    return theme;
}

const Theme &Theme::dark()
{
    static const Theme theme = with_fonts({
        .is_dark = true,
        .window = QColor(0x1b1f27),
        .field = QColor(0x14171c),
        .button = QColor(0x2a303b),
        .border = QColor(0x2d333f),
        .text = QColor(0xe6e9ef),
        .muted_text = QColor(0x9aa4b4),
        .accent = QColor(0x58a6ff),
        .text_on_signal = QColor(0x10131a),
        .error = QColor(0xff6b6f),
        .warning = QColor(0xf2c14e),
        .canvas = QColor(0x14171c),
        .grid = QColor(0x2d333f),
        .card = QColor(0x232934),
        .card_border = QColor(0x3d4656),
        .note = QColor(0x2a2920),
        .queue = QColor(0x6b7a92),
        .feedback = QColor(0xc495bd),
        .buffer = QColor(0x56c2cf),
        .working = QColor(0x3fb68b),
        .input_empty = QColor(0x586a88),
        .output_full = QColor(0xec7433),
        .ticket = QColor(0xf5cd4f),
        .heat = QColor(0x6e3d1c),
        .cold = QColor(0x1c4470),
    });
    return theme;
}

const Theme &Theme::current()
{
    return current_theme ? *current_theme : dark();
}

void Theme::set_current(const Theme &theme)
{
    current_theme = &theme;
    emit ThemeEvents::instance() -> changed();
}

QPalette Theme::palette() const
{
    QPalette palette(button, window);
    palette.setColor(QPalette::Base, field);
    palette.setColor(QPalette::AlternateBase, mix(field, window, 0.5));
    palette.setColor(QPalette::ToolTipBase, card);
    palette.setColor(QPalette::Mid, border);
    palette.setColor(QPalette::Highlight, accent);
    palette.setColor(QPalette::HighlightedText, text_on_signal);
    palette.setColor(QPalette::Link, accent);
    palette.setColor(QPalette::PlaceholderText, muted_text);
    for (const auto role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, mix(muted_text, window, 0.35));
    }
    return palette;
}

ThemeEvents *ThemeEvents::instance()
{
    static ThemeEvents events;
    return &events;
}

QColor mix(const QColor &from, const QColor &to, double share)
{
    const auto channel = [share](int a, int b) { return qRound(a + (b - a) * share); };
    return {channel(from.red(), to.red()), channel(from.green(), to.green()),
            channel(from.blue(), to.blue())};
}

QColor with_alpha(QColor colour, double alpha)
{
    colour.setAlphaF(static_cast<float>(alpha));
    return colour;
}

} // namespace danbi::studio
