// Draws a document into a file as the editor shows it. Needs a QApplication, but no display.
#pragma once

#include "app/studio/canvas/live/live_run.h"

#include <filesystem>

namespace danbi::studio {

class Document;
struct Theme;

struct PictureOptions {
    const Theme *theme = nullptr;            // null for the light one
    const launch::RunStats *stats = nullptr; // to draw as a heatmap, with its legend
    HeatMeasure heat = HeatMeasure::stall;
    double png_scale = 2; // less if the picture would be huge
};

// Writes SVG, PNG or PDF, by the file's extension. Returns a message that names the file and the cause, or
// nothing on success.
std::optional<std::string> draw_to_file(const Document &document, const std::filesystem::path &file,
                                        const PictureOptions &options = {});

} // namespace danbi::studio
