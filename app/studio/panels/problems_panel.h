// One list of everything that is wrong: in the graph, in its C, and in its last run.
#pragma once

#include <QTableView>

#include <functional>

namespace danbi::studio {

struct ProblemRow {
    bool is_error = true;
    bool is_unfinished = false; // It only says what is still missing, and is no error here.
    QString text;
    QString place;
    std::function<void()> jump;
    QString fix_title; // empty if there is no fix
    std::function<void()> fix;
};

class ProblemsPanel : public QTableView {
public:
    explicit ProblemsPanel(QWidget *parent = nullptr);

    void set_rows(std::vector<ProblemRow> rows);
    const std::vector<ProblemRow> &rows() const;

    // Selects the problem after the selected one, and jumps to it.
    void jump_to_next();

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    class Model;

    void add_fix_buttons();
    void fit_rows();
    void call(int row, std::function<void()> ProblemRow::*action);

    Model *model_;
};

} // namespace danbi::studio
