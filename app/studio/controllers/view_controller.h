// Connects the views to the run. Each is a probe on a queue: that of a kernel of the view pack, or one that
// the user chose. The user's probes stay for the next run of the same graph.
#pragma once

#include "app/services/launch/protocol.h"
#include "app/studio/document/change.h"
#include "app/studio/viewers/view.h"

#include <QObject>
#include <QPointer>

#include <map>
#include <memory>

class QAction;
class QMenu;

namespace danbi::studio {

class FileCommands;
class GraphPage;
class Page;
class RunController;
class ViewTile;
class ViewsPanel;
class Workspace;

class ViewController : public QObject {
    Q_OBJECT

public:
    ViewController(ViewsPanel &panel, Workspace &workspace, FileCommands &files, RunController &runs);
    ~ViewController() override;

    // Adds the submenu that probes the selected queue.
    void add_probe_menu(QMenu &menu) const;

signals:
    void attention_wanted();
    void reported(const QString &message);

private:
    void follow(GraphPage *graph);
    void refresh_actions();
    std::optional<ViewSpec> probe_of_selection(ViewKind kind, QString &obstacle) const;
    void probe_selection(ViewKind kind);
    void add_selection_to_scope();

    void adopt(Page *graph);
    void prepare_for_run();
    void renew(ViewTile &tile, std::vector<ViewSpec> &planned);
    ViewTile &add(ViewSpec spec);
    void describe(ViewTile &tile) const;
    void remove(ViewTile &tile);
    void say_why_idle(const QString &text);

    void greet(const launch::Hello &hello);
    void follow_change(const launch::Changed &change);

    void watch(ViewTile &tile);
    void unwatch(const ViewTile &tile);
    void receive(const launch::Message &message);

    ViewsPanel &panel_;
    Workspace &workspace_;
    FileCommands &files_;
    RunController &runs_;
    QList<QAction *> actions_;
    QAction *add_to_scope_;
    QPointer<Page> graph_;                         // whose views the panel holds
    std::unique_ptr<const graphs::Plan> plan_;     // of the run under way, since the graph may be edited
    std::map<const ViewTile *, ViewSpec> planned_; // as the graph had them, before the user's changes
    QMap<QString, QString> values_;                // These parameters differ from the plan's.
    std::optional<std::vector<LiveNumber>> live_;
    std::map<std::uint64_t, std::pair<ViewTile *, Request>> probes_;
    std::uint64_t next_probe_ = 1;
    bool is_connected_ = false;
};

} // namespace danbi::studio
