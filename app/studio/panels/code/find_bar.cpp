// Searches through Scintilla's target range, which leaves the selection alone until there is a match.
#include "app/studio/panels/code/find_bar.h"

#include "app/studio/panels/code/code_editor.h"
#include "app/studio/panels/widgets/labels.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QToolButton>

namespace danbi::studio {
namespace {

using Sci = QsciScintillaBase;

QLineEdit *make_field(const QString &name)
{
    auto *field = new QLineEdit;
    field->setPlaceholderText(name);
    field->setAccessibleName(name);
    field->setFixedWidth(220);
    return field;
}

} // namespace

FindBar::FindBar(CodeEditor &editor, QWidget *parent)
    : QWidget(parent),
      editor_(editor),
      pattern_(make_field(tr("Find"))),
      replacement_(make_field(tr("Replace with"))),
      match_case_(new QCheckBox(tr("Match case"))),
      whole_words_(new QCheckBox(tr("Whole words"))),
      result_(elided_label({})),
      replace_row_(new QWidget)
{
    QToolButton *previous = icon_button("up", tr("Find previous"), [this] { find_previous(); });
    QToolButton *next = icon_button("down", tr("Find next"), [this] { find_next(); });
    QToolButton *close = icon_button("close", tr("Close the search"), [this] { dismiss(); });
    QBoxLayout *find_row =
        hbox(nullptr, {pattern_, previous, next, match_case_, whole_words_, {result_, 1}, close});
    QPushButton *one = push_button(tr("Replace"), [this] { replace_one(); });
    QPushButton *all = push_button(tr("Replace all"), [this] { replace_all(); });
    hbox(replace_row_, {replacement_, one, all, {}});
    result_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    result_->setForegroundRole(QPalette::PlaceholderText);

    vbox(this, {find_row, replace_row_}, {8, 6, 8, 6});
    setTabOrder(pattern_, replacement_);

    connect(pattern_, &QLineEdit::textEdited, this, [this] { find(From::selection_start); });
    hide();
}

void FindBar::open(bool with_replace)
{
    if (editor_.hasSelectedText() && !editor_.selectedText().contains('\n'))
        pattern_->setText(editor_.selectedText());
    replace_row_->setVisible(with_replace && !editor_.isReadOnly());
    result_->clear();
    show();
    pattern_->selectAll();
    pattern_->setFocus();
}

void FindBar::keyPressEvent(QKeyEvent *event)
{
    const bool is_enter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (event->key() == Qt::Key_Escape)
        dismiss();
    else if (is_enter && replacement_->hasFocus())
        replace_one();
    else if (is_enter)
        find(event->modifiers().testFlag(Qt::ShiftModifier) ? From::before_selection : From::selection_end);
    else
        QWidget::keyPressEvent(event);
}

// Leaves the match as the target. Searches backwards if `to` is before `from`.
bool FindBar::search(long from, long to)
{
    const QByteArray pattern = pattern_->text().toUtf8();
    editor_.SendScintilla(Sci::SCI_SETSEARCHFLAGS,
                          (match_case_->isChecked() ? Sci::SCFIND_MATCHCASE : 0) |
                              (whole_words_->isChecked() ? Sci::SCFIND_WHOLEWORD : 0));
    editor_.SendScintilla(Sci::SCI_SETTARGETRANGE, from, to);
    return !pattern.isEmpty() &&
           editor_.SendScintilla(Sci::SCI_SEARCHINTARGET, static_cast<uintptr_t>(pattern.size()),
                                 pattern.constData()) >= 0;
}

bool FindBar::find(From from)
{
    const long start = editor_.SendScintilla(from == From::selection_end ? Sci::SCI_GETSELECTIONEND
                                                                         : Sci::SCI_GETSELECTIONSTART);
    const long end = editor_.length();
    const bool found = from == From::before_selection ? search(start, 0) || search(end, 0)
                                                      : search(start, end) || search(0, end);
    if (found)
        editor_.SendScintilla(Sci::SCI_SETSEL, editor_.SendScintilla(Sci::SCI_GETTARGETSTART),
                              editor_.SendScintilla(Sci::SCI_GETTARGETEND));
    result_->setText(found || pattern_->text().isEmpty() ? QString() : tr("No match"));
    return found;
}

void FindBar::replace_found()
{
    const QByteArray text = replacement_->text().toUtf8();
    editor_.SendScintilla(Sci::SCI_REPLACETARGET, static_cast<uintptr_t>(text.size()), text.constData());
}

void FindBar::replace_one()
{
    if (!find(From::selection_start))
        return;
    replace_found();
    editor_.SendScintilla(Sci::SCI_GOTOPOS, editor_.SendScintilla(Sci::SCI_GETTARGETEND));
    find_next();
}

void FindBar::replace_all()
{
    int count = 0;
    editor_.beginUndoAction();
    for (long from = 0; search(from, editor_.length()); from = editor_.SendScintilla(Sci::SCI_GETTARGETEND)) {
        replace_found();
        ++count;
    }
    editor_.endUndoAction();
    result_->setText(count == 0 ? tr("No match") : tr("Replaced %L1").arg(count));
}

void FindBar::dismiss()
{
    hide();
    editor_.setFocus();
}

} // namespace danbi::studio
