// Light or dark: the user's choice, or else the desktop's.
#pragma once

#include <QObject>

namespace danbi::studio {

class Appearance : public QObject {
    Q_OBJECT

public:
    enum class Choice { desktop, light, dark };

    // The first call gives the application its style, font and palette.
    static Appearance &instance();

    Choice choice() const { return choice_; }
    void choose(Choice choice); // and remembers it

    // Nothing if the desktop has no preference, which leaves the choice to the platform's palette.
    void set_desktop_prefers_dark(std::optional<bool> dark);

private:
    explicit Appearance(QObject *parent);
    void apply() const;

    Choice choice_;
    bool platform_is_dark_;
    std::optional<bool> desktop_prefers_dark_;
};

} // namespace danbi::studio
