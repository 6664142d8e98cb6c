// Draws a document, or anything else, into a file as the editor shows it. Needs a QApplication, but no
// display.
#pragma once

#include "app/studio/canvas/live/live_run.h"

#include <QSizeF>

#include <filesystem>
#include <functional>

class QPainter;

namespace danbi::studio {

class Document;
struct Theme;

struct PictureOptions {
    const Theme *theme = nullptr;            // null for the light one
    const launch::RunStats *stats = nullptr; // to draw as a heatmap, with its legend
    HeatMeasure heat = HeatMeasure::stall;
    double png_scale = 2; // less if the picture would be huge
};

struct Picture {
    QSizeF size;
    QString title, description;
    std::function<void(QPainter &)> paint;
};

// Both write SVG, PNG or PDF, by the file's extension. They return a message that names the file and the
// cause, or nothing on success.
std::optional<std::string> save_drawing(const std::filesystem::path &file, const Picture &picture,
                                        double png_scale = 2);
std::optional<std::string> draw_to_file(const Document &document, const std::filesystem::path &file,
                                        const PictureOptions &options = {});

} // namespace danbi::studio
