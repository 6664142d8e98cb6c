// Renders with QSvgRenderer itself, because Qt's SVG icon plugin is a package that may not be installed.
#include "app/studio/panels/look/icons.h"

#include <QGuiApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPalette>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace danbi::studio {
namespace {

// An invalid `color` keeps the file's own colours.
QPixmap render(const QString &name, QSize size, const QColor &color)
{
    const QString key =
        QString("danbi/%1/%2x%3/%4").arg(name).arg(size.width()).arg(size.height()).arg(color.rgba());
    QPixmap pixmap;
    if (size.isEmpty() || QPixmapCache::find(key, &pixmap))
        return pixmap;

    pixmap = QPixmap(size);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    QSvgRenderer svg(":/icons/" + name + ".svg");
    svg.setAspectRatioMode(Qt::KeepAspectRatio);
    svg.render(&painter);
    if (color.isValid()) {
        painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
        painter.fillRect(pixmap.rect(), color);
    }
    painter.end();
    QPixmapCache::insert(key, pixmap);
    return pixmap;
}

class TintedIcon : public QIconEngine {
public:
    TintedIcon(QString name, std::function<QColor()> tint) : name_(std::move(name)), tint_(std::move(tint)) {}

    QIconEngine *clone() const override { return new TintedIcon(name_, tint_); }

    QPixmap pixmap(const QSize &size, QIcon::Mode mode, QIcon::State) override
    {
        return render(name_, size, color(mode));
    }

    void paint(QPainter *painter, const QRect &rect, QIcon::Mode mode, QIcon::State state) override
    {
        painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatioF(), mode, state));
    }

private:
    QColor color(QIcon::Mode mode) const
    {
        const QPalette palette = QGuiApplication::palette();
        if (mode == QIcon::Disabled)
            return palette.color(QPalette::Disabled, QPalette::Text);
        if (tint_)
            return tint_();
        return palette.color(mode == QIcon::Normal ? QPalette::PlaceholderText : QPalette::Text);
    }

    QString name_;
    std::function<QColor()> tint_;
};

} // namespace

QIcon icon(const QString &name, std::function<QColor()> tint)
{
    return QIcon(new TintedIcon(name, std::move(tint)));
}

QIcon application_icon()
{
    QIcon result;
    for (const int side : {16, 32, 48, 128})
        result.addPixmap(render("danbi-studio", {side, side}, QColor()));
    return result;
}

} // namespace danbi::studio
