// Gathers the problems of the graph in front and of its last run, for the Problems panel and the code tabs.
#pragma once

#include "app/studio/document/palette.h"
#include "app/studio/panels/problems_panel.h"

class QTimer;

namespace danbi::studio {

class GraphPage;
class Navigator;
class Page;
class RunController;
class Workspace;

class ProblemList : public QObject {
    Q_OBJECT

public:
    ProblemList(ProblemsPanel &panel, Workspace &workspace, RunController &runs, Navigator &navigator);

    void set_broken_packs(Packs packs);

signals:
    void changed();

private:
    void refresh();
    void add_graph_rows(std::vector<ProblemRow> &rows, GraphPage &graph) const;
    void add_run_rows(std::vector<ProblemRow> &rows) const;
    void add_pack_rows(std::vector<ProblemRow> &rows) const;
    void mark_code(Page *page) const;

    ProblemsPanel &panel_;
    Workspace &workspace_;
    RunController &runs_;
    Navigator &navigator_;
    QTimer *timer_;
    Packs broken_packs_;
};

} // namespace danbi::studio
