// The views of a run, side by side, or in a grid where there is room. Any of them can move into a window of
// its own.
#pragma once

#include "app/studio/viewers/view_spec.h"

#include <QWidget>

class QGridLayout;
class QLabel;
class QScrollArea;

namespace danbi::studio {

class ViewTile;

class ViewsPanel : public QWidget {
    Q_OBJECT

public:
    ViewsPanel();

    const QList<ViewTile *> &tiles() const { return tiles_; }
    ViewTile &add(ViewSpec spec);
    void remove(ViewTile &tile);
    void reveal(ViewTile &tile);

signals:
    // A click in a view asks for this value of a live parameter.
    void parameter_picked(const QString &name, double value);

protected:
    void resizeEvent(QResizeEvent *) override;

private:
    void move(ViewTile &tile);
    void arrange();

    QList<ViewTile *> tiles_;
    QScrollArea *scroll_;
    QGridLayout *grid_;
    QLabel *hint_;
    int rows_ = 1;
};

} // namespace danbi::studio
