#include "app/studio/panels/code/gutter.h"

#include "app/studio/canvas/theme.h"

#include <QPainter>
#include <Qsci/qsciscintilla.h>

#include <cmath>
#include <numbers>

namespace danbi::studio {
namespace {

constexpr int marker_pixels = 14;

QPolygonF stop_sign()
{
    QPolygonF octagon;
    for (int corner = 0; corner < 8; ++corner) {
        const double angle = (corner + 0.5) * std::numbers::pi / 4;
        octagon << QPointF(7, 7) + 6.2 * QPointF(std::cos(angle), std::sin(angle));
    }
    return octagon;
}

QImage marker_image(const QPolygonF &shape, const QColor &fill, const QColor &outline, double pixel_ratio)
{
    QImage image(QSize(marker_pixels, marker_pixels) * pixel_ratio, QImage::Format_ARGB32);
    image.setDevicePixelRatio(pixel_ratio);
    image.fill(Qt::transparent);
    QPainter painter(&image);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(outline, 1.2));
    painter.setBrush(fill);
    painter.drawPolygon(shape);
    return image;
}

} // namespace

Gutter::Gutter(QsciScintilla &editor) : QObject(&editor), editor_(editor)
{
    for (const int margin : {0, 1}) {
        editor.setMarginSensitivity(margin, true);
        editor.SendScintilla(QsciScintilla::SCI_SETMARGINCURSORN, margin,
                             long{QsciScintilla::SC_CURSORARROW});
    }
    editor.markerDefine(QsciScintilla::Background, line_tint);
    connect(&editor, &QsciScintilla::marginClicked, this, [this](int, int line) { emit clicked(line + 1); });
    connect(ThemeEvents::instance(), &ThemeEvents::changed, this, &Gutter::apply_theme);
    apply_theme();
}

void Gutter::show_marks(std::vector<Mark> marks)
{
    marks_ = std::move(marks);
    for (int marker = idle_breakpoint; marker <= line_tint; ++marker)
        editor_.markerDeleteAll(marker);
    const Theme &theme = Theme::current();
    for (const auto &[line, marker] : marks_) {
        editor_.markerAdd(line - 1, marker);
        if (marker <= breakpoint)
            continue;
        const QColor tint = marker == crashed_line   ? theme.error
                            : marker == present_line ? theme.warning
                                                     : theme.muted_text;
        editor_.setMarkerBackgroundColor(with_alpha(tint, 0.2), line_tint);
        editor_.markerAdd(line - 1, line_tint);
    }
}

void Gutter::apply_theme()
{
    const Theme &theme = Theme::current();
    const QPolygonF arrow{{2, 5}, {7, 5}, {7, 1.8}, {13, 7}, {7, 12.2}, {7, 9}, {2, 9}};
    const auto define = [this](Marker marker, const QPolygonF &shape, const QColor &fill,
                               const QColor &outline) {
        editor_.markerDefine(marker_image(shape, fill, outline, editor_.devicePixelRatioF()), marker);
    };
    define(idle_breakpoint, stop_sign(), Qt::transparent, theme.error);
    define(breakpoint, stop_sign(), theme.error, theme.error);
    define(present_line, arrow, QColor(255, 204, 0), theme.is_dark ? theme.field : theme.text);
    define(calling_line, arrow, theme.field, theme.text);
    define(crashed_line, arrow, theme.error, theme.field);
    show_marks(marks_);
}

} // namespace danbi::studio
