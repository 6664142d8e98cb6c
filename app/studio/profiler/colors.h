// The colours that stand for kernels, the same on every page.
#pragma once

#include <QColor>
#include <QIcon>

namespace danbi::studio {

struct Theme;

inline constexpr std::uint32_t kernel_colour_count = 10; // then they repeat

// `index` counts the run's kernels, or is Call::stall.
QColor kernel_colour(const Theme &theme, std::uint32_t index);
QColor idle_colour(const Theme &theme);

inline constexpr QSize swatch_size(11, 11);
QIcon swatch(const QColor &colour); // for a legend

} // namespace danbi::studio
