// Works a real main window as its user does: by mouse and keyboard events, finding widgets by the names that
// a screen reader would give. Whatever cannot be found or never happens throws, which fails the test.
#pragma once

#include "app/studio/canvas/canvas.h"
#include "app/studio/controllers/controllers.h"
#include "app/studio/document/document.h"
#include "app/studio/shell/main_window.h"
#include "app/studio/workspace/graph_page.h"
#include "tests/app/studio/canvas_places.h"

#include <QTimer>

#include <source_location>

class QDialog;

namespace danbi::studio {
class CodeEditor;
struct ProblemRow;
} // namespace danbi::studio

namespace danbi::test {

// Call before the QApplication is made. Keeps the editor off the screen and out of the user's folders.
void isolate_editor(const std::filesystem::path &home);

void wait_until(const std::function<bool()> &condition,
                std::source_location place = std::source_location::current());

class StudioDriver {
public:
    StudioDriver();

    studio::MainWindow window;

    studio::Controllers &controllers() const { return window.controllers(); }
    studio::Workspace &workspace() const { return controllers().workspace; }
    studio::GraphPage &page() const;
    studio::Document &document() const { return page().document(); }
    const graphs::Graph &graph() const { return document().graph(); }
    studio::Canvas &canvas() const { return page().canvas(); }
    studio::CodeEditor &editor() const;
    const graphs::Kernel &kernel(const std::string &name) const;
    const graphs::Queue &queue_into(const std::string &input) const;

    void open(const std::filesystem::path &file);
    void activate();

    // A visible widget. `find` gives null at once, and `widget` waits for it.
    QWidget *find(const QString &accessible_name) const;
    QWidget &widget(const QString &accessible_name) const;
    QString text_of(const QString &accessible_name) const;
    bool shows(const QString &part_of_a_label) const;
    std::vector<studio::ProblemRow> problems() const; // A copy, since any event may replace the rows.

    void press(const QString &keys);
    void type(const QString &text); // a line break is Enter
    void click(const QString &accessible_name);
    void fill(const QString &accessible_name, const QString &text); // replaces its text, and presses Enter
    void choose(const QString &accessible_name, const QString &option);
    void click_row(const QString &view_name, int row);
    void trigger(const QString &menu_item);

    void click_canvas(QPoint point);
    void double_click_canvas(QPoint point);
    void drag(QPoint from, QPoint to);
    void select(const std::string &kernel_name);
    QPoint port(const std::string &kernel_name, const std::string &port_name) const;

    // Each answers one of the next modal dialogs. One that nobody expects is cancelled and counted.
    void expect_file_dialog(const std::filesystem::path &answer);
    void expect_message(const QString &button);
    void expect_dialog(std::function<void(QDialog &)> answer) { answers_.push_back(std::move(answer)); }
    bool dialogs_were_as_expected() const { return answers_.empty() && surprises.isEmpty(); }
    QStringList surprises;
    QString last_message;

    void run_until_it_ends();
    void run_until_it_is_live();
    void wait_for_the_end() const;

private:
    void answer_dialog();

    QTimer dialog_watch_;
    QList<std::function<void(QDialog &)>> answers_;
};

} // namespace danbi::test
