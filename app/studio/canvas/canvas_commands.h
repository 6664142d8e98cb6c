// Everything that a menu or a key can ask of the canvas, with its text and its keys in one table.
#pragma once

#include <QKeySequence>
#include <QObject>
#include <QPointer>

#include <span>

class QAction;

namespace danbi::studio {

class Canvas;

enum class CanvasCommand {
    cut,
    copy,
    paste,
    duplicate,
    remove,
    select_all,
    rename,
    find,

    quick_add,
    add_input,
    add_output,
    connect,
    link_ticket,
    next_queue,
    toggle_parallel,
    toggle_feedback,
    toggle_disabled,
    toggle_bypass,
    open,
    make_subgraph,
    apply_fix,
    tidy,

    align_left,
    align_centre,
    align_right,
    align_top,
    align_middle,
    align_bottom,
    distribute_across,
    distribute_down,

    zoom_in,
    zoom_out,
    actual_size,
    fit,
    toggle_snap,
    toggle_minimap,
};

enum class CanvasMenu { edit, graph, arrange, view };

struct CanvasCommandInfo {
    CanvasCommand command;
    CanvasMenu menu;
    QString text;
    QList<QKeySequence> keys;
    bool starts_group = false; // a separator goes before it
};

std::span<const CanvasCommandInfo> canvas_commands();

// An action with the command's text and key, connected to nothing.
QAction *make_action(CanvasCommand command, QObject *parent);

// One window's actions, which act on whichever canvas is in front. They only show their keys: a canvas
// that has the focus answers to those itself, so the keys stay free in text fields.
class CanvasActions : public QObject {
    Q_OBJECT

public:
    explicit CanvasActions(QObject *parent = nullptr);

    void set_canvas(Canvas *canvas); // null disables them all
    QAction *action(CanvasCommand command) const { return actions_.at(static_cast<qsizetype>(command)); }
    QList<QAction *> menu(CanvasMenu menu); // with separators

private:
    void refresh();

    QPointer<Canvas> canvas_;
    QList<QAction *> actions_;
};

} // namespace danbi::studio
