// Turns what a probe catches into a picture. An instrument is made for one ViewSpec, and made anew when that
// changes.
#pragma once

#include "app/studio/viewers/view_spec.h"

#include <memory>

class QWidget;

namespace danbi::studio {

// The arguments of the protocol's `probe`.
struct Catch {
    static constexpr std::size_t most_bytes = 16 << 20;

    std::size_t count = 1;
    std::size_t align = 0; // 0 asks for the latest items
};

class Instrument {
public:
    virtual ~Instrument() = default;

    virtual QWidget &display() = 0;
    virtual Catch wanted() const = 0;
    // Whole items, at least one, numbered from `first`. Others may have passed unseen since the last call.
    virtual void feed(std::uint64_t first, std::string_view items) = 0;
    // One line on what the display shows.
    virtual QString summary() const = 0;
};

// The kind fits the shape, and the field exists.
std::unique_ptr<Instrument> make_instrument(const ViewSpec &spec);

// These take each item for one frame.
std::unique_ptr<Instrument> make_scope(const ViewSpec &spec);
std::unique_ptr<Instrument> make_spectrum(const ViewSpec &spec);
std::unique_ptr<Instrument> make_histogram(const ViewSpec &spec);
std::unique_ptr<Instrument> make_image(const ViewSpec &spec);
std::unique_ptr<Instrument> make_text(const ViewSpec &spec);

} // namespace danbi::studio
