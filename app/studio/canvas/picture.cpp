// The editor's own scene, rendered on another paint device.
#include "app/studio/canvas/picture.h"

#include "app/studio/canvas/routing/geometry.h"
#include "app/studio/canvas/scene/drawing.h"
#include "app/studio/canvas/scene/legend.h"
#include "app/studio/canvas/scene/overlay.h"
#include "app/studio/canvas/theme.h"
#include "app/studio/document/document.h"
#include "graphs/file/disk.h"

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>

#include <cmath>

namespace danbi::studio {
namespace {

constexpr double picture_margin = 16;
constexpr double most_pixels = 48e6, longest_side = 16000;
constexpr int dots_per_inch = 96;

// The diagram, and under it the legend and the sentence of a run.
class Page {
public:
    Page(const Document &document, const PictureOptions &options)
        : theme_(options.theme ? *options.theme : Theme::light()),
          drawing_(document, theme_),
          overlay_{&run_, {}, options.heat}
    {
        if (const auto &plan = document.checked().plan)
            run_.set_plan(*plan);
        if (options.stats)
            run_.feed(launch::End{*options.stats});
        drawing_.finish_routing();
        apply_overlay(overlay_, drawing_);

        source_ = grown(drawing_.bounds(), picture_margin).toAlignedRect();
        size_ = source_.size();
        if (overlay_.is_shown()) {
            const QSizeF legend = legend_size(theme_, overlay_, longest_side);
            const double widest =
                std::max(legend.width(), QFontMetricsF(theme_.body_font).horizontalAdvance(run_.sentence()));
            size_ = {std::max(size_.width(), std::ceil(widest) + 2 * picture_margin),
                     size_.height() + legend.height() + 3 * picture_margin};
        }
    }

    QSizeF size() const { return size_; }

    void paint(QPainter &painter)
    {
        painter.setRenderHint(QPainter::Antialiasing);
        painter.fillRect(QRectF({}, size_), theme_.canvas);
        drawing_.render(&painter, QRectF({}, source_.size()), source_);
        if (!overlay_.is_shown())
            return;
        painter.setFont(theme_.body_font);
        painter.setPen(theme_.text);
        painter.drawText(QPointF(picture_margin, size_.height() - picture_margin), run_.sentence());
        painter.translate(picture_margin, source_.height());
        paint_legend(painter, theme_, overlay_, longest_side);
    }

private:
    const Theme &theme_;
    Drawing drawing_;
    LiveRun run_;
    Overlay overlay_;
    QRectF source_;
    QSizeF size_;
};

void paint_on(QPaintDevice &device, const Picture &picture, double scale = 1)
{
    QPainter painter(&device);
    painter.scale(scale, scale);
    picture.paint(painter);
}

void write_svg(const Picture &picture, QIODevice &out)
{
    QSvgGenerator svg;
    svg.setOutputDevice(&out);
    svg.setResolution(dots_per_inch);
    svg.setSize(picture.size.toSize());
    svg.setViewBox(QRectF({}, picture.size));
    svg.setTitle(picture.title.toHtmlEscaped());
    svg.setDescription(picture.description.toHtmlEscaped());
    paint_on(svg, picture);
}

void write_pdf(const Picture &picture, QIODevice &out)
{
    QPdfWriter pdf(&out);
    pdf.setResolution(dots_per_inch);
    pdf.setPageSize(QPageSize(picture.size / dots_per_inch, QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    paint_on(pdf, picture);
}

void write_png(const Picture &picture, QIODevice &out, double wanted_scale)
{
    const QSizeF size = picture.size;
    const double scale = std::min({wanted_scale, std::sqrt(most_pixels / (size.width() * size.height())),
                                   longest_side / std::max(size.width(), size.height())});
    QImage image(std::max(1, int(size.width() * scale)), std::max(1, int(size.height() * scale)),
                 QImage::Format_RGB32);
    image.fill(Qt::white);
    paint_on(image, picture, scale);
    image.save(&out, "PNG");
}

} // namespace

std::optional<std::string> save_drawing(const std::filesystem::path &file, const Picture &picture,
                                        double png_scale)
{
    const QString extension = qt(file.extension().string()).toLower();
    QBuffer bytes;
    bytes.open(QIODevice::WriteOnly);
    if (extension == ".svg")
        write_svg(picture, bytes);
    else if (extension == ".pdf")
        write_pdf(picture, bytes);
    else if (extension == ".png")
        write_png(picture, bytes, png_scale);
    else
        return "cannot draw " + file.string() + ": the name must end in .svg, .png or .pdf";

    if (bytes.data().isEmpty())
        return "cannot draw " + file.string() + ": the picture is too large";
    return graphs::save_file(file, std::string_view(bytes.data().data(), bytes.data().size()));
}

std::optional<std::string> draw_to_file(const Document &document, const std::filesystem::path &file,
                                        const PictureOptions &options)
{
    Page page(document, options);
    return save_drawing(file,
                        {page.size(), "A DANBI graph", "Kernels and the queues between them",
                         [&page](QPainter &painter) { page.paint(painter); }},
                        options.png_scale);
}

} // namespace danbi::studio
