// Applies a theme to every widget.
#include "app/studio/panels/look/appearance.h"

#include "app/studio/canvas/theme.h"
#include "app/studio/panels/look/flat_style.h"
#include "app/studio/panels/look/icons.h"

#include <QApplication>
#include <QPalette>
#include <QSettings>
#include <QToolTip>

namespace danbi::studio {
namespace {

constexpr auto key = "theme";
const QStringList choice_names{"desktop", "light", "dark"};

bool is_dark(const QPalette &palette)
{
    return palette.color(QPalette::Window).lightness() < palette.color(QPalette::WindowText).lightness();
}

// Selected rows are a quiet tint, so that icons and coloured text stay legible on them.
QPalette widget_palette(const Theme &theme)
{
    QPalette palette = theme.palette();
    palette.setColor(QPalette::Highlight, mix(theme.window, theme.accent, theme.is_dark ? 0.28 : 0.2));
    palette.setColor(QPalette::HighlightedText, theme.text);
    palette.setColor(QPalette::Midlight, mix(theme.button, theme.text, 0.1));
    return palette;
}

} // namespace

Appearance &Appearance::instance()
{
    static auto *appearance = new Appearance(qApp);
    return *appearance;
}

Appearance::Appearance(QObject *parent)
    : QObject(parent),
      choice_(static_cast<Choice>(
          std::max<qsizetype>(choice_names.indexOf(QSettings().value(key).toString()), 0))),
      platform_is_dark_(is_dark(QApplication::palette()))
{
    QFont font = QApplication::font();
    font.setFamilies(Theme::light().body_font.families());
    font.setPixelSize(13);
    QApplication::setStyle(new FlatStyle);
    QApplication::setFont(font);
    QApplication::setWindowIcon(application_icon());
    apply();
}

void Appearance::choose(Choice choice)
{
    choice_ = choice;
    QSettings().setValue(key, choice_names[static_cast<int>(choice)]);
    apply();
}

void Appearance::set_desktop_prefers_dark(std::optional<bool> dark)
{
    desktop_prefers_dark_ = dark;
    apply();
}

void Appearance::apply() const
{
    const bool dark = choice_ == Choice::desktop ? desktop_prefers_dark_.value_or(platform_is_dark_)
                                                 : choice_ == Choice::dark;
    const Theme &theme = dark ? Theme::dark() : Theme::light();
    QPalette palette = widget_palette(theme);
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
    // A default that shows in an empty field must not pass for a value.
    palette.setColor(QPalette::PlaceholderText, mix(theme.muted_text, theme.field, 0.35));
    QApplication::setPalette(palette, "QLineEdit");
    Theme::set_current(theme);
}

} // namespace danbi::studio
