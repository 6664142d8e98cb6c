// The editor's icons: our own SVG outlines, tinted when they are painted, so that they follow the theme and
// stay sharp at any scale.
#pragma once

#include <QColor>
#include <QIcon>

#include <functional>

namespace danbi::studio {

// `name` is a file of resources/icons without its suffix. With no `tint`, the icon has the muted text colour.
QIcon icon(const QString &name, std::function<QColor()> tint = {});

QIcon application_icon();

} // namespace danbi::studio
