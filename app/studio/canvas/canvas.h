// The widget on which one document is drawn, edited and watched. It follows Theme::current(), and the
// selection is the document's.
#pragma once

#include "app/studio/canvas/canvas_commands.h"
#include "app/studio/canvas/live/live_run.h"
#include "app/studio/document/change.h"

#include <QWidget>

class QMenu;

namespace danbi::studio {

class CanvasView;
class Document;
class Pointer;

class Canvas : public QWidget {
    Q_OBJECT

public:
    explicit Canvas(Document &document, QWidget *parent = nullptr); // the document must outlive it
    ~Canvas() override;

    Document &document() const;

    bool can(CanvasCommand command) const;
    std::optional<bool> is_checked(CanvasCommand command) const; // nothing unless it is a switch
    void perform(CanvasCommand command);

    // Adds a palette entry at a free place in view, and selects it.
    void add(const std::string &palette_key);
    // Selects any element, or the one that holds it, and scrolls there.
    void reveal(ElementId id);

    double zoom() const;

    // `scope` is empty for the graph that runs, and such as "band" or "band/inner" for a subgraph in it.
    void set_live_run(const LiveRun *run, const std::string &scope = {});
    void set_heat_measure(HeatMeasure measure);

    QWidget *surface() const; // It is painted on, and takes the mouse's events.

    CanvasView &view() const { return *view_; }

signals:
    void code_requested(danbi::graphs::ElementId kernel);     // the user's own kernel, or a library's
    void subgraph_requested(danbi::graphs::ElementId kernel); // Interface::file is its path
    void inspector_requested();                               // a queue, a link or a buffer was opened
    void hint_changed(const QString &hint);                   // plain text for the status bar; empty to clear
    void menu_opening(QMenu &menu, danbi::graphs::ElementId element); // for others to add their commands
    void zoom_changed(double zoom);
    void commands_changed(); // can() or is_checked() may have

protected:
    bool eventFilter(QObject *, QEvent *event) override;

private:
    bool handle_key(const QKeyEvent &event);
    void step_selection(QPointF direction, bool extends);
    void open_element(ElementId id);
    void show_menu_of_selection();

    CanvasView *view_;
    std::unique_ptr<Pointer> pointer_;
};

} // namespace danbi::studio
