// Paints a card of any kind, with its top left corner at the origin.
#pragma once

class QColor;

namespace danbi::studio {

class Brush;
struct Card;
struct CardState;
struct Theme;

void paint_card(Brush &brush, const Card &card, const CardState &state);

// The one colour that stands for a card seen from far away.
QColor distant_colour(const Theme &theme, const Card &card, const CardState &state);

} // namespace danbi::studio
