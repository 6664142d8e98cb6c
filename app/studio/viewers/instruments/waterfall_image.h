// Rows of spectra as a picture. Each row keeps its own frequencies, so a station stays in its column while
// the radio is tuned.
#pragma once

#include "app/studio/panels/plot/drawing.h"

#include <QImage>

#include <deque>

namespace danbi::studio {

struct WaterfallRow {
    double time = 0;  // The row ends here, in seconds or else in samples.
    double start = 0; // This is the frequency of the first bin.
    double step = 1;
    std::vector<float> decibels;
    float floor = 0, peak = 0;
};

class WaterfallImage {
public:
    explicit WaterfallImage(std::size_t most_rows) : most_rows_(most_rows) {}

    void add(WaterfallRow row);
    const std::deque<WaterfallRow> &rows() const { return rows_; } // The latest is first.
    std::size_t most_rows() const { return most_rows_; }

    // `levels` are the decibels at the two ends of the colours. Unless they, the area or the theme have
    // changed, only the new rows are coloured.
    void draw(QPainter &painter, const PlotArea &area, Interval levels);

    static void draw_colours(QPainter &painter, const QRectF &bar);

private:
    struct Look {
        Interval x, levels;
        int columns = 0;
        std::size_t rows_in_a_line = 1;
        bool is_dark = false;

        bool operator==(const Look &) const = default;
    };

    void colour_line(int line);

    std::size_t most_rows_;
    std::deque<WaterfallRow> rows_;
    std::uint64_t added_ = 0, drawn_ = 0;
    Look look_;
    QImage image_;
};

} // namespace danbi::studio
