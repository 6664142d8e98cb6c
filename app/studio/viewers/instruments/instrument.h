// Turns what a probe catches into a picture. An instrument is made for one ViewSpec, and made anew when that
// changes in a way that adjust() does not take.
#pragma once

#include "app/studio/viewers/csv.h"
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

// Whole items of one stretch of time, from each of a view's queues.
struct Sweep {
    struct Part {
        std::uint64_t first = 0;
        std::string items;
    };

    std::vector<Part> parts;           // The first is never empty.
    std::optional<std::uint64_t> edge; // The run's trigger fired at this item of the first.
};

class Instrument {
public:
    virtual ~Instrument() = default;

    virtual QWidget &display() = 0;
    virtual Catch wanted() const = 0;
    // Whole items, at least one, numbered from `first`. Others may have passed unseen since the last call.
    virtual void feed(std::uint64_t first, std::string_view items) = 0;
    virtual void feed_sweep(const Sweep &sweep) { feed(sweep.parts[0].first, sweep.parts[0].items); }
    // Takes a new range, level, centre or marker, and keeps what it has gathered.
    virtual void adjust(const ViewSettings &) {}
    // One line on what the display shows.
    virtual QString summary() const = 0;
    virtual void write(Csv &csv) const = 0;
};

// The kind fits the shape, and the fields exist.
std::unique_ptr<Instrument> make_instrument(ViewSpec spec);

std::unique_ptr<Instrument> make_scope(const ViewSpec &spec);
std::unique_ptr<Instrument> make_spectrum(const ViewSpec &spec);
std::unique_ptr<Instrument> make_histogram(const ViewSpec &spec);
std::unique_ptr<Instrument> make_image(const ViewSpec &spec);
std::unique_ptr<Instrument> make_text(const ViewSpec &spec);
std::unique_ptr<Instrument> make_waterfall(const ViewSpec &spec);
std::unique_ptr<Instrument> make_constellation(const ViewSpec &spec);
std::unique_ptr<Instrument> make_eye(const ViewSpec &spec);
std::unique_ptr<Instrument> make_meter(const ViewSpec &spec);
std::unique_ptr<Instrument> make_number(const ViewSpec &spec);
std::unique_ptr<Instrument> make_xy(const ViewSpec &spec);

} // namespace danbi::studio
