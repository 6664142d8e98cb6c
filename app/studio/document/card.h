// What is written on one node of the diagram, and where. Sizes come from estimated widths of text, not from
// fonts, so that a layout saved on one machine fits on every other.
#pragma once

#include "app/studio/document/change.h"
#include "graphs/analysis/interface.h"
#include "graphs/model/problem.h"

#include <QRectF>

namespace danbi::studio {

enum class Side { input, output };

inline Side opposite(Side side)
{
    return side == Side::input ? Side::output : Side::input;
}

// The problems of one element.
struct Badge {
    int count = 0;
    bool has_error = false;
    bool has_warning = false; // With neither, the element is only unfinished.

    bool operator==(const Badge &) const = default;
};

// A place on a card's side where a line can end.
struct Pin {
    enum class Kind { port, buffer, unknown }; // unknown: a queue names it, but the kernel has no such port

    Kind kind = Kind::port;
    ElementId id = 0; // of the Port or the BufferUse, if the graph has one
    std::string name;
    std::string type;
    std::string detail; // type and rate
    bool connected = false;
    bool has_problem = false;

    bool operator==(const Pin &) const = default;
};

struct Card {
    enum class Kind { own_kernel, library_kernel, subgraph, missing_kernel, buffer, note, input, output };

    Kind kind = Kind::own_kernel;
    ElementId id = 0;
    std::string name;
    std::string use; // a kernel's
    std::string title, subtitle;
    // A kernel's settings as "name = value", a buffer's first values, or a note's wrapped text.
    std::vector<std::string> lines;
    std::string text; // how a kernel runs, or all of a note
    bool parallel = false;
    bool enabled = true, bypass = false;
    std::vector<Pin> inputs, outputs;
    std::vector<graphs::TicketLink> links;
    Badge badge;
    QRectF rect;
    double ticket_lane = 0; // the x of the middle between the pins' texts, from the card's left

    bool is_kernel() const { return kind <= Kind::missing_kernel; }
    bool is_loose() const; // no line ends on it
    const std::vector<Pin> &pins(Side side) const { return side == Side::input ? inputs : outputs; }
    int row_of(Side side, std::string_view pin) const; // -1 if there is none
    QPointF pin_offset(Side side, int row) const;      // from the top left; one past the last is the + handle
    double footer_top() const;

    bool operator==(const Card &) const = default;
};

namespace card_metrics {
inline constexpr double grid = 10;
inline constexpr double padding = 12;
inline constexpr double first_row = 60;
inline constexpr double row_height = 30;
inline constexpr double stack_offset = 8;
inline constexpr double ticket_lane = 52;
inline constexpr int note_font_size = 12;
inline constexpr double note_line = 17;
inline constexpr double buffer_header = 40;
} // namespace card_metrics

// Gives the card the size that its contents need.
void fit_to_contents(Card &card);

// Breaks a note's text into lines of at most this many pixels.
std::vector<std::string> wrap_note(std::string_view text, double width);

double snap_to_grid(double value);

} // namespace danbi::studio
