// Card geometry. Pins fall on the grid, so that snapped cards are joined by straight lines.
#include "app/studio/document/card.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace danbi::studio {
namespace {

using namespace card_metrics;

// The theme's font sizes; the title's allows for its weight.
constexpr double title_pixels = 14.7, body_pixels = note_font_size, small_pixels = 10;
constexpr double narrowest_kernel = 140, widest_text = 200, widest_pin_text = 96;
constexpr double footer_height = 55;

// In em, for each byte of UTF-8. A little wider than the editor's font.
constexpr auto byte_widths = [] {
    std::array<double, 256> widths{};
    for (std::size_t byte = 0; byte < widths.size(); ++byte)
        widths[byte] = byte >= 0xe0 ? 1.0 : byte >= 0xc0 ? 0.66 : byte >= 0x80 ? 0 : byte >= 'a' ? 0.6 : 0.68;
    const auto set = [&](std::string_view bytes, double width) {
        for (const char byte : bytes)
            widths[static_cast<unsigned char>(byte)] = width;
    };
    set(" .,:;'!|ijlI", 0.29);
    set("frt()[]/", 0.39);
    set("_-\"*1", 0.48);
    set("mwMW@%", 0.92);
    return widths;
}();

double text_width(std::string_view text, double pixels)
{
    double width = 0;
    for (const char byte : text)
        width += byte_widths[static_cast<unsigned char>(byte)];
    return width * pixels;
}

double pins_width(const std::vector<Pin> &pins)
{
    double width = 0;
    for (const Pin &pin : pins)
        width = std::max({width, text_width(pin.name, body_pixels), text_width(pin.detail, small_pixels)});
    return std::min(width, widest_pin_text);
}

double up_to_grid(double value)
{
    return std::ceil(value / grid) * grid;
}

// The length of the longest start of `text` that fits, ending at a space if it can.
std::size_t fitting_length(std::string_view text, double width)
{
    std::size_t last_space = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        last_space = text[i] == ' ' ? i : last_space;
        const double more = text_width(text.substr(i, 1), body_pixels);
        width -= more;
        if (width < 0 && more > 0 && i > 0)
            return last_space > 0 ? last_space : i;
    }
    return text.size();
}

} // namespace

bool Card::is_loose() const
{
    return std::ranges::none_of(inputs, &Pin::connected) && std::ranges::none_of(outputs, &Pin::connected);
}

int Card::row_of(Side side, std::string_view pin) const
{
    const auto found = std::ranges::find(pins(side), pin, &Pin::name);
    return found == pins(side).end() ? -1 : static_cast<int>(found - pins(side).begin());
}

QPointF Card::pin_offset(Side side, int row) const
{
    return {side == Side::input ? 0 : rect.width(),
            is_kernel() ? first_row + row * row_height : buffer_header / 2};
}

double Card::footer_top() const
{
    return rect.height() - footer_height;
}

void fit_to_contents(Card &card)
{
    const double heading =
        std::max(text_width(card.title, title_pixels), text_width(card.subtitle, small_pixels));
    const double for_heading = std::min(heading, widest_text) + 2 * padding;
    if (card.is_kernel()) {
        const double left = pins_width(card.inputs), right = pins_width(card.outputs);
        const double for_pins = left + right + 2 * padding + (card.links.empty() ? padding : ticket_lane);
        const double rows = double(std::max(card.inputs.size(), card.outputs.size()));
        card.rect.setWidth(up_to_grid(std::max({narrowest_kernel, for_heading, for_pins})));
        card.rect.setHeight(first_row + (rows - 0.5) * row_height + footer_height);
        card.ticket_lane = (card.rect.width() + left - right) / 2;
    } else if (card.kind == Card::Kind::buffer) {
        card.rect.setSize({up_to_grid(std::max(narrowest_kernel, for_heading)), buffer_header + 20});
    } else if (card.kind == Card::Kind::note) {
        card.rect.setHeight(double(std::max<std::size_t>(card.lines.size(), 1)) * note_line + 2 * padding -
                            4);
    } else {
        card.rect.setSize({up_to_grid(for_heading + 2 * padding), buffer_header});
    }
}

std::vector<std::string> wrap_note(std::string_view text, double width)
{
    std::vector<std::string> lines;
    while (!text.empty()) {
        const std::string_view paragraph = text.substr(0, text.find('\n'));
        const std::size_t length = fitting_length(paragraph, width);
        lines.emplace_back(text.substr(0, length));
        const bool at_separator = length < text.size() && (text[length] == ' ' || text[length] == '\n');
        text.remove_prefix(length + at_separator);
    }
    return lines;
}

double snap_to_grid(double value)
{
    return std::round(value / grid) * grid + 0.0; // never -0
}

} // namespace danbi::studio
