// The views of a run, side by side. Any of them can move into a window of its own.
#pragma once

#include "app/studio/viewers/view_spec.h"

#include <QWidget>

class QBoxLayout;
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

private:
    void move(ViewTile &tile);
    void show_hint_if_empty();

    QList<ViewTile *> tiles_;
    QScrollArea *scroll_;
    QBoxLayout *row_;
    QLabel *hint_;
};

} // namespace danbi::studio
