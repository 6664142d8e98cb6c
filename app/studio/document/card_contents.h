// Words each kind of node for its card.
#pragma once

#include "app/studio/document/card.h"

namespace danbi::studio {

// These leave the size, the badge and the pins' connections to make_diagram.
Card make_card(const graphs::Kernel &kernel, const graphs::Interface &interface);
Card make_card(const graphs::Buffer &buffer);
Card make_card(const graphs::Sticky &sticky);
Card make_card(const graphs::GraphInput &input);
Card make_card(const graphs::GraphOutput &output);

std::string queue_caption(const graphs::Queue &queue);

} // namespace danbi::studio
