// The strip under a code editor that finds and replaces text.
#pragma once

#include <QWidget>

class QCheckBox;
class QLabel;
class QLineEdit;

namespace danbi::studio {

class CodeEditor;

class FindBar : public QWidget {
public:
    explicit FindBar(CodeEditor &editor, QWidget *parent = nullptr);

    // Shows the bar, starting from the selected text.
    void open(bool with_replace);
    void find_next() { find(From::selection_end); }
    void find_previous() { find(From::before_selection); }

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    enum class From { selection_start, selection_end, before_selection };

    bool search(long from, long to);
    bool find(From from);
    void replace_found();
    void replace_one();
    void replace_all();
    void dismiss();

    CodeEditor &editor_;
    QLineEdit *pattern_;
    QLineEdit *replacement_;
    QCheckBox *match_case_;
    QCheckBox *whole_words_;
    QLabel *result_;
    QWidget *replace_row_;
};

} // namespace danbi::studio
