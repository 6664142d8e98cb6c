// The colours that stand for kernels, the same on every page.
#pragma once

#include <QColor>
#include <QIcon>

namespace danbi::studio {

struct Theme;

// KernelColours gives a kernel's `number`.
QColor kernel_colour(const Theme &theme, std::uint32_t number);
QColor stall_colour(const Theme &theme);
QColor idle_colour(const Theme &theme);

inline constexpr QSize swatch_size(11, 11);
QIcon swatch(const QColor &colour); // for a legend

} // namespace danbi::studio
